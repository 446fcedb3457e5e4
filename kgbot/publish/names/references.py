"""How a document is cited."""

import re
from typing import NamedTuple

from kgbot.output.columns import one_line
from kgbot.read.fields import find_doi
from kgbot.workspace.stored import DocumentEntry

_ITEM = re.compile(r"(?:wd:|https?://(?:www\.)?wikidata\.org/(?:wiki|entity)/)?(Q[1-9]\d*)")


class Reference(NamedTuple):
    """`item` is the work's Wikidata item, if that is the document's identifier."""

    title: str
    authors: tuple[str, ...]
    year: str | None
    doi: str | None
    url: str | None
    item: str | None

    @property
    def citation(self) -> str:
        lead = " ".join(filter(None, ["; ".join(self.authors), self.year and f"({self.year})"]))
        return ". ".join(filter(None, [lead, self.title, self.link]))

    @property
    def link(self) -> str | None:
        return f"https://doi.org/{self.doi}" if self.doi else self.url


def reference(document: DocumentEntry) -> Reference:
    identifier = (document.identifier or "").strip()
    item, year = _ITEM.fullmatch(identifier), re.match(r"\d{4}", document.date or "")
    return Reference(
        title=one_line(document.title or document.key),
        authors=tuple(map(one_line, document.authors)),
        year=year[0] if year else None,
        doi=find_doi(identifier),
        url=identifier if re.fullmatch(r"https?://\S+", identifier) else None,
        item=item[1] if item else None,
    )
