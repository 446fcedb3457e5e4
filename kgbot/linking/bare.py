"""Names given by themselves, as in a species list, with nothing to say what kind each is."""

import re
from collections.abc import Callable, Sequence

from kgbot.backbone.lookup import Backbone
from kgbot.linking.abbreviations import ABBREVIATED, NO_GENUS
from kgbot.linking.lineage import Lineages, distinct
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.verdicts import unlinked
from kgbot.linking.vernacular import LANGUAGES, Senses, Standing
from kgbot.recognize.scientific import ParsedName, parse_name
from kgbot.records import Link
from kgbot.text.folding import clean

_LONGEST_NAME = 300
_PLAIN_BINOMIAL = re.compile(r"[A-Z][a-z]+ [a-z]{3,}").fullmatch
# Digits and bars are OCR's, and would end the name for the grammar.
_MISREAD_BINOMIAL = re.compile(r"[\w|!]{3,} [a-z\d|!][\w|!-]+").fullmatch
_NO_EPITHETS = (" sp", " spp", " spec", " species", " sps", " indet", " agg")
_NO_NAME = unlinked("No checklist or name table has this name.")


class BareNames:
    def __init__(
        self,
        backbone: Backbone,
        scientific: ScientificNames,
        senses: Callable[[str, str], Senses],
        lineages: Lineages,
    ) -> None:
        self._backbone = backbone
        self._scientific = scientific
        self._senses = senses
        self._lineages = lineages

    def link(self, name: str, language: str | None) -> Link:
        """A name as listed comes first, of either kind; then a misspelling or a derived form."""
        if _PLAIN_BINOMIAL(name) and (link := self._scientific.listed(name)):
            return link
        name = clean(name)
        if not 0 < len(name) <= _LONGEST_NAME:
            return _NO_NAME
        parsed = parse(name)
        listed = parsed and self._scientific.listed(parsed.name, parsed.authorship)
        if listed and parsed and _is_plainly_scientific(name, parsed, listed):
            return listed
        languages = [language] if language else LANGUAGES
        if any(self._backbone.is_vernacular(name, each) for each in languages):
            return self._vernacular(name, languages) or _NO_NAME
        scientific = _NO_NAME
        if parsed and ABBREVIATED(parsed.name):
            scientific = NO_GENUS
        elif parsed and not _is_capitalised_phrase(name, parsed):
            new = bool(parsed.act)
            scientific = listed or self._scientific.unlisted(parsed.name, parsed.authorship, new)
        if scientific.taxon and (listed or " " in name):
            return scientific
        return self._vernacular(name, languages) or scientific

    def _vernacular(self, name: str, languages: Sequence[str]) -> Link | None:
        """With no language given, the one that knows the name best decides."""
        senses = [self._senses(name, each) for each in languages]
        best = max(sense.standing for sense in senses)
        links = [sense.link for sense in senses if sense.standing == best]
        if best <= Standing.UNLISTED:
            return None
        taxa = distinct(t for link in links for t in (link.taxon, *link.candidates) if t)
        if len(links) == 1 or len(taxa) < 2:
            return links[0]
        covering = self._lineages.covering(taxa)
        agreed = next((link for link in links if covering and link.taxon == covering), None)
        return agreed or unlinked("The name means different taxa in different languages.", taxa)


def parse(name: str) -> ParsedName | None:
    if _MISREAD_BINOMIAL(name) and not name.endswith(_NO_EPITHETS):
        return ParsedName(name)
    return parse_name(name)


def _is_plainly_scientific(name: str, parsed: ParsedName, link: Link) -> bool:
    """A single word may be an everyday one too: "iris" in lower case, or an old genus (Soja)."""
    return " " in parsed.name or (name.istitle() and name.isalpha() and link.match != "synonym")


def _is_capitalised_phrase(name: str, parsed: ParsedName) -> bool:
    """The grammar reads "Magnolia Tree" as a genus and its author."""
    return " " not in parsed.name and bool(parsed.authorship) and "." not in name
