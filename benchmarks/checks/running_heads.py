"""How well running heads are found in bare lines of text.

The books are TEI files whose editors marked each head. Their pages are flattened to lines, as OCR
would give them, and the marks serve as the answer.

python -m benchmarks running-heads
"""

import html
import re

from benchmarks.data import data_folder
from kgbot.read.furniture import find_furniture

BOOKS = ("drude_pflanzengeographie_1890", "schleiden_pflanze_1848", "berg_ostasienbotanik_1866")
HEAD = "\0"


def pages(source: str) -> list[tuple[list[str], set[int], str | None]]:
    """Each page's lines, the places of its heads, and its printed number, set at the outer edge."""
    found = []
    for tag, content in re.findall(r"<pb ([^>]*)>(.*?)(?=<pb |\Z)", source, re.DOTALL):
        content = re.sub(r'<fw type="(?:sig|catch)".*?</fw>', "", content)
        content = re.sub(r"<fw [^>]*>", HEAD, content).replace("\n", "")
        text = html.unescape(re.sub(r"<[^>]*>", "", content.replace("<lb/>", "\n")))
        lines = [line for line in text.split("\n") if line.strip()]
        number = match[1] if lines and (match := re.search(r'n="(\d+)"', tag)) else None
        if number and not lines[0].startswith(HEAD):
            lines.insert(0, HEAD)
        if number:
            lines[0] = f"{lines[0]} {number}" if int(number) % 2 else f"{number} {lines[0]}"
        heads = {place for place, line in enumerate(lines) if HEAD in line}
        found.append(([line.replace(HEAD, "") for line in lines], heads, number))
    return found


def main() -> None:
    for name in BOOKS:
        book = pages((data_folder() / f"documents/dta-tei/{name}.xml").read_text(encoding="utf-8"))
        both = list(zip(book, find_furniture([lines for lines, _, _ in book]), strict=True))
        heads = sum(len(marked) for _, marked, _ in book)
        right = sum(len(marked & found.lines) for (_, marked, _), found in both)
        wrong = sum(len(found.lines - marked) for (_, marked, _), found in both)
        labels = [found.label == number for (_, _, number), found in both if number]
        print(
            f"{name}: {right} of {heads} heads found, {wrong} lines of text taken for one, "
            f"{sum(labels)} of {len(labels)} page numbers right"
        )
