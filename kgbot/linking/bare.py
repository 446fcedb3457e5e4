"""Names given by themselves, as in a species list, with nothing to say what kind each is."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.linking.abbreviations import ABBREVIATED, NO_GENUS
from kgbot.linking.lineage import Lineages, distinct, is_species
from kgbot.linking.links import qualified, revised, unlinked
from kgbot.linking.prepared import PreparedLinks
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.vernacular import LANGUAGES, Senses, Standing
from kgbot.names.parser import ParsedName, parse_name
from kgbot.names.ranks import is_family
from kgbot.records import Link, Taxon
from kgbot.text.folding import clean
from kgbot.text.wordlists import word_lists

_LONGEST_NAME = 300
_TWO_WORDS = re.compile(r"[A-Za-z]{2,} [A-Za-z]{3,}").fullmatch
# Digits and bars are OCR's, and would end the name for the grammar.
_BINOMIAL = re.compile(r"[\w|!]{3,} [a-z\d|!][\w|!-]+").fullmatch
_NO_EPITHETS = (" sp", " spp", " spec", " agg")
_DISAGREEING = "The two names mean different taxa."
_LOWER_CASE_WORDS = re.compile(r"\b[a-z]{4,}\b(?!\. )").findall
_SEVERAL_NAMES = unlinked("The entry seems to hold more than one name.")
_NO_NAME = unlinked("No checklist or name table has this name.")
_LISTS = word_lists("kgbot.linking", "scientific")


def _any_of(kind: str) -> str:
    return "|".join(sorted(_LISTS[kind]))


_REWRITINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^\d+[.)] ", ""),
        (r'^["“„«]([^"“”]+)["”“»]$', r"\1"),
        (rf"(?i),? \(?(?:{_any_of('states')})\.?\)?$", ""),
        (r"(?i) (?:spp?|spec|species|indet)\b\.? ?(?:\d+|[a-z]\d*)?$", " sp."),
        (rf"(?i)^(\w+ [\w-]+?)[ -](?:{_any_of('aggregates')})\.?$", r"\1 agg."),
        (r"^(\w+ [a-z-]+) \(?[A-Z]\w+[ -](?:Group|Gruppe)\)?$", r"\1"),
        (r"(?i) (subsp|ssp|var) ", r" \1. "),
        (r"^(\w+ )([A-Z][a-z]+-[a-z]+)\b", lambda name: name[1] + name[2].lower()),
        (r"^(\w+) \(?(?:cf\.?|\?)\)? ?(?=[a-z])", r"\1 cf. "),
        (r"^\? ?(?=[A-Z]\w+ [a-z])", "cf. "),
        (r"^(\w+ [\w-]+?)(?: ?\(?\?\)?| \(?cf\.?\)?)$", r"cf. \1"),
    )
]
_SYNONYM = r"(?:= ?|[Ss]yn\.?:? )"
_EQUATED = re.compile(rf"(.+?),? [(\[]?{_SYNONYM}(.+?)[)\]]?").fullmatch
_BRACKETED = re.compile(r"(.+) [(\[]([^()]+)[)\]]").fullmatch
_SEPARATED = re.compile(r"(.+?)(?: [-–—] | ?/ ?|[,;:] )(.+)").fullmatch
# As indexes list names: "Eiche, Stiel-", "Oak, White".
_INVERTED = re.compile(r"([\w'-]+), ([\w' -]+)").fullmatch


class _TwoNames(NamedTuple):
    """An entry in two parts: `equated` by "syn." or "=", or with the second one `bracketed`."""

    first: str
    second: str
    equated: bool = False
    bracketed: bool = False


class BareNames:
    """Links an entry of a species list: one name of either kind, or two names for one plant."""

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
        self._languages = list(dict.fromkeys([*sorted(backbone.own_languages), *LANGUAGES]))
        self._prepared = PreparedLinks(backbone)

    def link(self, name: str, language: str | None) -> Link:
        """Try the entry as it is, then without its notes, then as two names."""
        # Both give the same link, so the one that is likelier to have the name is asked first.
        if name[:1].isupper() and name[1:].islower():
            link = self._binomial(name) or self._prepared.link(name, language)
        else:
            link = self._prepared.link(name, language) or self._binomial(name)
        if link:
            return link
        name = clean(name)
        if not 0 < len(name) <= _LONGEST_NAME:
            return _NO_NAME
        languages = [language] if language else self._languages
        link = self._genus_after_family(name) or self._one_name(name, languages)
        if link.taxon:
            return link
        if (tidy := _tidied(name)) != name:
            link = self._one_name(tidy, languages)
        if link.taxon:
            return link
        if tidy.endswith(" sp.") and (kind := self._vernacular(tidy[:-4], languages)):
            return self._genus_of(kind)
        if (uninverted := _uninverted(tidy)) and (
            vernacular := self._vernacular(uninverted, languages)
        ):
            return vernacular
        names = _split_in_two(tidy)
        two = names and self._two_names(names, language)
        return two or (None if language or link.candidates else self._foreign(name)) or link

    def _binomial(self, name: str) -> Link | None:
        return self._scientific.listed(name) if _TWO_WORDS(name) else None

    def _genus_after_family(self, name: str) -> Link | None:
        """Only a checklist tells "Poaceae Festuca" from a family with its author."""
        family, _, rest = name.partition(" ")
        if not (rest.isalpha() and is_family(family := family.rstrip(":,"))):
            return None
        higher, lower = self._scientific.listed(family), self._scientific.listed(rest)
        return lower if higher and lower and self._heads(higher, lower) else None

    def _genus_of(self, link: Link) -> Link:
        """ "Ash sp." is any ash, although the word alone may mean one species."""
        genus = link.taxon and self._lineages.at_rank(link.taxon, "genus")
        if not genus or genus == link.taxon:
            return link
        return replace(revised(link, None, 1, "The entry leaves the species open."), taxon=genus)

    def _foreign(self, name: str) -> Link | None:
        """Other languages count only for their everyday names, unless they are asked for."""
        others = [code for code in self._backbone.languages if code not in self._languages]
        known = [code for code in others if self._backbone.is_vernacular(name, code)]
        usual = [code for code in known if self._senses(name, code).standing is Standing.USUAL]
        return self._vernacular(name, usual) if usual else None

    def _one_name(self, name: str, languages: Sequence[str]) -> Link:
        """A name as listed comes first, of either kind; then a misspelling or a derived form."""
        listing = [code for code in languages if self._backbone.is_vernacular(name, code)]
        if listing and not self._backbone.is_scientific(name):
            return self._vernacular(name, listing) or _NO_NAME
        parsed = parse(name)
        if parsed and self._holds_an_epithet(parsed.authorship or ""):
            return self._vernacular(name, languages) or _SEVERAL_NAMES
        listed = parsed and self._scientific.listed(parsed.name, parsed.authorship)
        if listed and parsed and _is_plainly_scientific(name, parsed, listed):
            return qualified(listed, parsed.qualifier)
        if listing:
            return self._vernacular(name, languages) or _NO_NAME
        scientific = _NO_NAME
        if parsed and ABBREVIATED(parsed.name):
            scientific = NO_GENUS
        elif parsed and not _is_capitalised_phrase(name, parsed):
            new = bool(parsed.act)
            scientific = listed or self._scientific.unlisted(parsed.name, parsed.authorship, new)
        if parsed and scientific.taxon and (listed or " " in name):
            return qualified(scientific, parsed.qualifier)
        return self._vernacular(name, languages) or scientific

    def _holds_an_epithet(self, authorship: str) -> bool:
        """The grammar reads whatever follows a name as its author, even a second name."""
        return any(map(self._backbone.is_epithet, _LOWER_CASE_WORDS(authorship)))

    def _two_names(self, names: _TwoNames, language: str | None) -> Link | None:
        first, second = self.link(names.first, language), self.link(names.second, language)
        if first.taxon and first.taxon == second.taxon:
            return max(first, second, key=lambda link: link.score)
        if first.taxon and second.taxon and "vernacular" not in (first.match, second.match):
            # "Ginkgo (Ginkgo biloba)" gives the genus only as a heading.
            for higher, lower in ((first, second), (second, first)):
                if names.bracketed and self._heads(higher, lower):
                    return lower
            return unlinked(_DISAGREEING, [first.taxon, second.taxon])
        if names.equated and first.taxon and not (second.taxon or second.candidates):
            return first
        languages = [language] if language else self._languages
        common = names.first if first.match == "vernacular" else names.second
        senses = [self._senses(common, code) for code in languages]
        return self._glossed([first, second], [taxon for sense in senses for taxon in sense.taxa])

    def _heads(self, higher: Link, lower: Link) -> bool:
        if not (higher.taxon and lower.taxon) or is_species(higher.taxon):
            return False
        return self._lineages.contains(higher.taxon, lower.taxon)

    def _glossed(self, links: Sequence[Link], senses: Sequence[Taxon]) -> Link | None:
        """A scientific and a vernacular name together, as in "daisy (Bellis perennis)".

        `senses` are all the taxa that bear the vernacular name; the scientific one chooses among
        them.
        """
        common, scientific = sorted(links, key=lambda link: link.match not in (None, "vernacular"))
        if not scientific.taxon or common.match not in (None, "vernacular"):
            return None
        if common.taxon and not self._lineages.covering([common.taxon, scientific.taxon]):
            chosen = any(self._lineages.covering([sense, scientific.taxon]) for sense in senses)
            if chosen and scientific.match != "vernacular":
                return scientific
            return unlinked(_DISAGREEING, [scientific.taxon, common.taxon])
        # After a scientific name, unknown words in brackets are its author.
        is_author = scientific is links[0] and not (common.taxon or common.candidates)
        if scientific.match == "vernacular" or is_author:
            return None
        narrower = common.taxon and self._lineages.contains(scientific.taxon, common.taxon)
        return common if narrower and common.taxon != scientific.taxon else scientific

    def _vernacular(self, name: str, languages: Sequence[str]) -> Link | None:
        """Of several languages, the one that knows the name best decides."""
        senses = [self._senses(name, language) for language in languages]
        best = max(sense.standing for sense in senses)
        if best <= Standing.UNLISTED:
            return None
        links = [sense.link for sense in senses if sense.standing == best]
        links = [link for link in links if link.taxon] or links
        taxa = distinct(link.taxon for link in links if link.taxon)
        if len(taxa) < 2:
            return max(links, key=lambda link: link.score)
        covering = self._lineages.covering(taxa)
        agreed = next((link for link in links if covering and link.taxon == covering), None)
        return agreed or unlinked("The name means different taxa in different languages.", taxa)


def parse(name: str) -> ParsedName | None:
    """As `parse_name`, but two plain words are a binomial even with OCR's digits in them."""
    if _BINOMIAL(name) and not name.endswith(_NO_EPITHETS):
        return ParsedName(name)
    return parse_name(name)


def _is_plainly_scientific(name: str, parsed: ParsedName, link: Link) -> bool:
    """A single word may be an everyday one too: "iris" in lower case, or an old genus (Soja)."""
    return " " in parsed.name or (name.istitle() and name.isalpha() and link.match == "exact")


def _is_capitalised_phrase(name: str, parsed: ParsedName) -> bool:
    """The grammar reads "Magnolia Tree" as a genus and its author."""
    return " " not in parsed.name and bool(parsed.authorship) and "." not in name


def _tidied(entry: str) -> str:
    """The entry without its number and field notes, and with qualifiers as the grammar has them.

    >>> _tidied("3. Carex flava? (juv.)"), _tidied("Poa sp. 2"), _tidied("Festuca ovina-Gruppe")
    ('cf. Carex flava', 'Poa sp.', 'Festuca ovina agg.')
    """
    for pattern, replacement in _REWRITINGS:
        entry = pattern.sub(replacement, entry)
    return entry


def _uninverted(entry: str) -> str | None:
    parts = _INVERTED(entry)
    return parts and f"{parts[2]} {parts[1]}".replace("- ", "-")


def _split_in_two(entry: str) -> _TwoNames | None:
    if parts := _EQUATED(entry):
        return _TwoNames(parts[1], parts[2], equated=True)
    if parts := _BRACKETED(entry):
        return _TwoNames(parts[1], parts[2], bracketed=True)
    parts = _SEPARATED(entry)
    return parts and _TwoNames(parts[1], parts[2])
