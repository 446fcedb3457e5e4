"""Read and write labelled data: IOB/CoNLL columns and brat's standoff files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TextIO

from kgbot.errors import InputError
from kgbot.read.decoding import decode
from kgbot.read.problems import naming
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, label_text

__all__ = ["Sentence", "read_labelled"]

UNKNOWN = "?"
IOB_SUFFIXES = (".iob", ".iob2", ".bio", ".conll")

_HEADINGS = ("tag", "label", "iob", "bio", "ner")
_TAG = re.compile(r"([BIESLU])-(\S+)", re.IGNORECASE)
_LINE_END = re.compile(r"\r\n|\r|\n")
_OFFSETS = re.compile(r"(\S+) (\d+ \d+(?:;\d+ \d+)*)")


class Standoff(NamedTuple):
    """One of brat's text-bound annotations, with the id that a normalisation line gives it."""

    label: str
    fragments: tuple[tuple[int, int], ...]
    reference: str | None = None

    def marks(self, label: str | None) -> list[Mark]:
        """IOB cannot say that two fragments are one name, so their words stay unknown."""
        whole = len(self.fragments) == 1
        return [Mark(start, end, label if whole else None) for start, end in self.fragments]


def read_labelled(path: Path) -> list[Sentence]:
    """The sentences of an IOB file, a brat .ann file, or a folder of either."""
    files = [path]
    if path.is_dir():
        files = sorted(
            file
            for file in path.rglob("*")
            if file.suffix.lower() in (".ann", ".tsv", *IOB_SUFFIXES)
            and not file.name.startswith(".")
        )
    sentences = [
        sentence
        for file in files
        for sentence in (_read_brat(file) if file.suffix.lower() == ".ann" else _read_iob(file))
    ]
    if not sentences:
        raise InputError(f"{path} holds no labelled sentences in IOB or brat format.")
    return sentences


def write_iob(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence in sentences:
        write_rows([sentence.words], sentence.tags, stream)


def write_rows(
    columns: Sequence[Sequence[str]], tags: Sequence[str | None], stream: TextIO
) -> None:
    """One sentence: a line a word with its tag last, then an empty line."""
    for *cells, tag in zip(*columns, tags, strict=True):
        # A word broken over a line still takes one line and one column.
        cells = [" ".join(cell.split()) or "_" for cell in cells]
        stream.write("\t".join([*cells, tag or UNKNOWN]) + "\n")
    stream.write("\n")


def read_text(path: Path) -> str:
    with naming(path):
        return decode(path.read_bytes())


def _read_iob(path: Path) -> Iterator[Sentence]:
    rows: list[list[str]] = []
    for number, line in enumerate([*_LINE_END.split(read_text(path)), ""], 1):
        line = line.strip()
        cells = list(map(_unquoted, line.split("\t"))) if "\t" in line else line.split()
        if not any(cells) or cells[0] == "-DOCSTART-":
            if rows:
                yield _sentence(rows)
            rows = []
        elif len(cells) > 1 and _is_tag(cells[-1]):
            rows.append(cells)
        elif rows or not (line.startswith("#") or cells[-1].lower() in _HEADINGS):
            raise InputError(
                f"{path}, line {number}: expected a word and, in the last column, a tag such as "
                f"O, B-label, I-label or {UNKNOWN}, but found {line[:60]!r}."
            )


def _unquoted(cell: str) -> str:
    """People correct labels in a spreadsheet, which saves the word " as four of them."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def _sentence(rows: list[list[str]]) -> Sentence:
    # GermEval numbers the words, and follows the tag with that of a nested span.
    if all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1)):
        nested = all(len(row) == 4 and _is_tag(row[2]) for row in rows)
        rows = [row[1:3] if nested else row[1:] for row in rows]
    tags: list[str | None] = []
    for row in rows:
        tags.append(_iob2(row[-1], tags[-1] if tags else OUTSIDE))
    return Sentence(tuple(row[0] for row in rows), tuple(tags))


def _is_tag(cell: str) -> bool:
    return cell.upper() in (OUTSIDE, UNKNOWN) or _TAG.fullmatch(cell) is not None


def _iob2(cell: str, previous: str | None) -> str | None:
    """Bring a tag of IOB1, IOBES or BILOU to IOB2."""
    match = _TAG.fullmatch(cell)
    if match is None:
        return None if cell == UNKNOWN else OUTSIDE
    prefix, label = match.groups()
    inside = prefix.upper() in "IEL" and (previous is None or previous[2:] == label)
    return f"{'I' if inside else 'B'}-{label}"


def _read_brat(path: Path) -> list[Sentence]:
    text, annotations = read_standoff(path)
    return label_text(text, [mark for each in annotations for mark in each.marks(each.label)])


def read_standoff(path: Path) -> tuple[str, list[Standoff]]:
    """The text that a brat .ann file annotates, and its annotations."""
    source = path.with_suffix(".txt")
    lines = _LINE_END.split(read_text(path))
    if not source.is_file():
        raise InputError(f"{path} has no text beside it: {source.name} is missing.")
    text = read_text(source)
    found: dict[str, Standoff] = {}
    quotes: dict[str, str] = {}
    references: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        key, body, quote = f"{line}\t\t".split("\t")[:3]
        if re.match(r"T\d", key):
            found[key], quotes[key] = _standoff(body, f"{path}, line {number}"), quote
        elif re.match(r"N\d", key) and len(fields := body.split()) == 3:
            references[fields[1]] = fields[2]
    # An editor may have changed the text's line ends since it was annotated.
    for version in (text, text.replace("\r\n", "\n")):
        misfit = next((key for key in found if not _fits(version, found[key], quotes[key])), None)
        if misfit is None:
            return version, [
                Standoff(label, _joined(version, fragments), references.get(key))
                for key, (label, fragments, _) in found.items()
            ]
    raise InputError(
        f"{path}: the offsets of {misfit} do not point at {quotes[misfit or '']!r} in "
        f"{source.name}; was the text changed after it was annotated?"
    )


def _standoff(body: str, place: str) -> Standoff:
    match = _OFFSETS.fullmatch(body.strip())
    if match is None:
        raise InputError(f"{place}: expected an id, a tab, then a label with its start and end.")
    pairs = (fragment.split() for fragment in match[2].split(";"))
    return Standoff(match[1], tuple((int(start), int(end)) for start, end in pairs))


def _joined(text: str, fragments: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
    """brat writes a span that runs over a line break in fragments, but it is one name."""
    if all(not text[end:start].strip() for (_, end), (start, _) in pairwise(sorted(fragments))):
        return ((min(fragments)[0], max(fragments)[1]),)
    return fragments


def _fits(text: str, annotation: Standoff, quote: str) -> bool:
    """Published corpora garble the accents in their quotes, so only ASCII is compared."""
    if not all(start < end <= len(text) for start, end in annotation.fragments):
        return False
    spanned = "".join(text[start:end] for start, end in annotation.fragments)
    plain = re.compile(r"[A-Za-z0-9]")
    return not quote or plain.findall(spanned) == plain.findall(quote)
