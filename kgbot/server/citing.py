"""A citation of a document or of a passage in it, as text, BibTeX and RIS.

kgbot knows no publisher, edition or journal, so the citation gives none.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kgbot.output.columns import one_line
from kgbot.read.fields import find_doi
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.finder import sort_key
from kgbot.server.corpus.passages import Passage

_TEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_"},
        # BibTeX counts braces even after a backslash.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)
_ADDRESS = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
_GIVEN_AND_FAMILY = re.compile(r"((?:[^\s,]+ )+?)((?:[a-z]+ )*[^\s,]+)")


class FileFormat(NamedTuple):
    suffix: str
    media_type: str


FILE_FORMATS = {
    "bibtex": FileFormat("bib", "application/x-bibtex"),
    "ris": FileFormat("ris", "application/x-research-info-systems"),
}


@dataclass(frozen=True)
class Citation:
    """`link` is a whole address."""

    work: Work
    link: str
    passage: Passage | None = None

    @property
    def text(self) -> str:
        work, passage = self.work, self.passage
        authors = "; ".join(self._authors)
        date, title = f"({work.year or 'n.d.'})", work.title.rstrip(". ")
        heading = passage.entry.heading.rstrip(".") if passage and passage.entry else None
        steps = [title, heading and f"entry “{heading}”", passage.locator if passage else None]
        where = ", ".join(filter(None, steps))
        doi = self._doi and f"https://doi.org/{self._doi}"
        opening = f"{authors} {date}. {where}." if authors else f"{where} {date}."
        return one_line(" ".join(filter(None, [opening, doi, self.link])))

    @property
    def bibtex(self) -> str:
        work, passage = self.work, self.passage
        # In braces, a name with "and" in it stays one name.
        names = (one_line(name).translate(_TEX) for name in self._authors)
        fields = {
            "author": " and ".join(f"{{{n}}}" if " and " in n.lower() else n for n in names),
            "title": f"{{{one_line(work.title).translate(_TEX)}}}",
            "year": work.year,
            "pages": passage and one_line(passage.pages).translate(_TEX).replace("–", "--"),
            "doi": self._doi and self._doi.translate(_ADDRESS),
            "url": self.link.translate(_ADDRESS),
            "annote": passage and passage.text.translate(_TEX),
        }
        name = sort_key(next(iter(self._authors), work.title)).partition(" ")[0]
        key = re.sub("[^a-z0-9]", "", f"{name}{work.year or ''}") or "document"
        lines = [f"  {field} = {{{value}}}," for field, value in fields.items() if value]
        return "\n".join([f"@misc{{{key}{f'-{passage.start}' if passage else ''},", *lines, "}\n"])

    @property
    def ris(self) -> str:
        work, passage = self.work, self.passage
        first, _, last = (passage.pages or "" if passage else "").partition("–")
        fields = [
            ("TY", "GEN"),
            *(("AU", name) for name in self._authors),
            *(("TI", work.title), ("PY", work.year), ("SP", first), ("EP", last)),
            *(("DO", self._doi), ("UR", self.link), ("N1", passage and passage.text)),
        ]
        lines = [f"{tag}  - {one_line(value)}" for tag, value in fields if value]
        return "\r\n".join([*lines, "ER  - ", ""])

    @property
    def _authors(self) -> list[str]:
        return [_family_name_first(name) for _, name in self.work.authors]

    @property
    def _doi(self) -> str | None:
        return find_doi(self.work.identifier)


def _family_name_first(name: str) -> str:
    """
    >>> _family_name_first("Alphonse de Candolle"), _family_name_first("Kew and Edinburgh Gardens")
    ('de Candolle, Alphonse', 'Kew and Edinburgh Gardens')
    """
    parts = None if re.search(" (and|of|und|für|&) ", name) else _GIVEN_AND_FAMILY.fullmatch(name)
    return f"{parts[2]}, {parts[1].strip()}" if parts else name
