"""Names given by themselves, as in a species list, with nothing to say what kind each is."""

import re
from collections.abc import Callable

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
_NO_NAME = unlinked("No checklist or name table has this name.")


class BareNames:
    def __init__(
        self, scientific: ScientificNames, senses: Callable[[str, str], Senses], lineages: Lineages
    ) -> None:
        self._scientific = scientific
        self._senses = senses
        self._lineages = lineages

    def link(self, name: str, language: str | None) -> Link:
        """A name as listed comes first, of either kind; only then is a misspelling considered."""
        if _PLAIN_BINOMIAL(name) and (link := self._scientific.listed(name)):
            return link
        name = clean(name)
        if not 0 < len(name) <= _LONGEST_NAME:
            return _NO_NAME
        parsed = parse(name)
        if parsed and ABBREVIATED(parsed.name) and not name.startswith(("St.", "Mt.")):
            return NO_GENUS
        listed = parsed and self._scientific.listed(parsed.name, parsed.authorship)
        if listed and parsed and name[0].isupper() and _is_whole(name, parsed, listed):
            return listed
        if vernacular := self._vernacular(name, language):
            return vernacular
        if not parsed or (parsed.authorship and " " not in parsed.name and "." not in name):
            return _NO_NAME
        return listed or self._scientific.unlisted(parsed.name, parsed.authorship, bool(parsed.act))

    def _vernacular(self, name: str, language: str | None) -> Link | None:
        """With no language given, the one that knows the name best decides."""
        senses = [self._senses(name, each) for each in ([language] if language else LANGUAGES)]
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
    if _PLAIN_BINOMIAL(name) and not name.endswith((" spp", " spec", " agg", " species")):
        return ParsedName(name)
    parsed = parse_name(name)
    if _MISREAD_BINOMIAL(name) and not (parsed and (" " in parsed.name or parsed.qualifier)):
        return ParsedName(name)
    return parsed


def _is_whole(name: str, parsed: ParsedName, link: Link) -> bool:
    """An old genus may be an everyday word (Soja), and "Aloe Vera" is no genus with its author."""
    return " " in parsed.name or (link.match != "synonym" and " " not in name)
