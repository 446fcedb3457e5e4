"""The IRIs of the data. They depend on the base and on the thing named, and on nothing else."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from kgbot.errors import UsageError
from kgbot.records import PersonMention, Place, Span

_BASE = re.compile(r"https?://[A-Za-z0-9.-]+(:\d+)?(/([\w.~!$&'()*+,;=:@/-]|%[0-9A-Fa-f]{2})*)?")
_IS_SAFE = re.compile(r"[\w.~/-]*", re.ASCII).fullmatch
_PASSAGE = re.compile(r"(?!document/|authors/|name/)[a-z-]+/(.+)/(\d{1,12})-(\d{1,12})(?:\.\d+)?")


def check_base(base: str) -> str:
    """The base as IRIs start with it: with a closing slash."""
    if not base.isascii() or not _BASE.fullmatch(base):
        raise UsageError(
            f"The base {base!r} must be an http(s) address without spaces, ? or #, "
            "such as https://example.org/flora/."
        )
    return base.removesuffix("/") + "/"


class Iris:
    def __init__(self, base: str) -> None:
        self.base = base
        self.dataset = f"{base}dataset"
        self.scheme = f"{base}scheme"
        self.build = f"{base}build"
        self.tool = f"{base}build/kgbot"

    def taxon(self, key: str) -> str:
        return f"{self.base}taxon/{_path(key)}"

    def document(self, key: str) -> str:
        return f"{self.base}document/{_path(key)}"

    def within(self, kind: str, document: str) -> str:
        """How the IRIs of one document's mentions, sentences or traits begin."""
        return f"{self.base}{kind}/{_path(document)}/"

    def mention(self, document: str, span: Span, kind: str = "mention") -> str:
        """Other kinds are person-mention and place-mention, since their spans may coincide."""
        return f"{self.within(kind, document)}{span.start}-{span.end}"

    def sentence(self, document: str, span: Span) -> str:
        return f"{self.within('sentence', document)}{span.start}-{span.end}"

    def authors(self, document: str) -> str:
        """The list of a document's authors."""
        return f"{self.base}authors/{_path(document)}"

    def name(self, form: str, language: str | None, taxon: str | None) -> str:
        """One name for one taxon, or for none. A scientific name has no language."""
        stem = f"{self.base}name/{_segment(language or 'scientific')}/{_segment(form)}"
        return f"{stem}/{_path(taxon)}" if taxon else stem

    def person(self, name: str, document: str | None = None) -> str:
        """With `document`, a person who is not taken for a namesake in any other."""
        scope = f"/{_path(document)}" if document else ""
        return f"{self.base}person/{_segment(name)}{scope}"

    def person_named(self, mention: PersonMention, document: str) -> str:
        """A surname alone names somebody only within its document, unless it is a famous one."""
        is_shared = mention.well_known or " " in mention.name
        return self.person(mention.name, None if is_shared else document)

    def place(self, place: Place, document: str) -> str:
        if place.geonames_id is not None:
            return f"{self.base}place/{place.geonames_id}"
        kind = _segment(place.kind or "place")
        # Listed places of one name and kind differ in their position.
        scope = f"{place.latitude},{place.longitude}" if place.source else _path(document)
        return f"{self.base}place/{kind}/{_segment(place.name)}/{scope}"

    def concept(self, kind: str, name: str) -> str:
        """A purpose, plant-part or category of uses, or its match in tdwg or icpc-2."""
        return f"{self.base}{kind}/{_segment(name)}"

    def use_summary(self, taxon: str, purpose: str) -> str:
        return f"{self.base}use-summary/{_segment(purpose)}/{_path(taxon)}"

    def decision(self, number: int) -> str:
        return f"{self.base}decision/{number}"

    def curator(self, name: str) -> str:
        return f"{self.base}curator/{_segment(name)}"

    def source(self, key: str) -> str:
        return f"{self.base}source/{_segment(key)}"

    def key(self, iri: str) -> str:
        """The key in the IRI of a taxon or a document."""
        return unquote(iri.removeprefix(self.base).partition("/")[2])

    def passage(self, iri: str) -> tuple[str, Span] | None:
        """The document's key and the span in the IRI of a mention, sentence or trait."""
        match = _PASSAGE.fullmatch(iri.removeprefix(self.base))
        return (unquote(match[1]), Span(int(match[2]), int(match[3]))) if match else None


@lru_cache(maxsize=1 << 16)
def _path(key: str) -> str:
    """Slashes stay, unless clients would then shorten the path."""
    plain = {"", ".", ".."}.isdisjoint(key.split("/"))
    return _undotted(key if plain and _IS_SAFE(key) else quote(key, safe="/" if plain else ""))


@lru_cache(maxsize=1 << 16)
def _segment(name: str) -> str:
    return _undotted(quote(name, safe="").replace("_", "%5F").replace("%20", "_"))


def _undotted(path: str) -> str:
    return path.replace(".", "%2E") if path in (".", "..") else path
