"""Abbreviated genera ("Q. petraea"), spelt out from the genera that the document names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from kgbot.backbone.lookup import Backbone
from kgbot.linking.lineage import Lineages, genus_name
from kgbot.linking.links import revised, unlinked
from kgbot.linking.scientific import ScientificNames
from kgbot.names.scientific import scientific_key
from kgbot.records import Link, Mention, Taxon

# Characters for which a genus stays in mind: the last one with its initial, and those before it.
_REACH_OF_LAST = 30_000
_REACH_OF_EARLIER = 3_000
_MOST_EARLIER = 8

ABBREVIATED = re.compile(r"(?:× ?)?([A-Z][a-z]{0,3})\. ?(\S.*)").fullmatch
_HEADING = re.compile(
    r"\n(?:(?P<number>\d+\.) |[\r\t ]*\n) *(?P<markup>[_*~+#=$]*+)"
    r"(?P<word>[A-ZÀ-Ý][^\W\d_]{2,}+)(?! [a-z]{3})"
)

NO_GENUS = unlinked("The genus is abbreviated, and none that fits is named before it.")


@lru_cache(maxsize=1 << 16)
def _parts(name: str) -> tuple[bool, str, str]:
    """Whether the genus is abbreviated, the genus or its first letters, and the rest."""
    if short := ABBREVIATED(name):
        return True, short[1].lower(), short[2]
    genus, _, rest = scientific_key(name).partition(" ")
    return False, genus, rest


class Abbreviations:
    def __init__(self, backbone: Backbone, names: ScientificNames, lineages: Lineages) -> None:
        self._is_genus = backbone.is_scientific
        self._names, self._lineages = names, lineages
        self._spelt_out = lru_cache(maxsize=1 << 16)(self._spell_out)

    def link(self, text: str, mentions: Sequence[Mention]) -> Iterator[tuple[int, str, Link]]:
        """For each abbreviated mention: its index, its name in full if known, and its link."""
        named = [
            (index, mention, *_parts(mention.name))
            for index, mention in enumerate(mentions)
            if mention.label in ("lat_species", "lat_genus")
        ]
        in_full: dict[str, dict[str, None]] = defaultdict(dict)
        for _, _, short, genus, rest in named:
            if rest and not short:
                in_full[rest][genus] = None
        recent = _RecentGenera()
        headings = self._headings(
            text, {mention.start for _, mention, _, _, rest in named if not rest}
        )
        for index, mention, short, genus, rest in named:
            while headings and headings[-1][0] <= mention.start:
                recent.note_heading(*headings.pop())
            if short:
                yield index, *self._link(mention, genus, rest, recent, in_full)
            elif genus:
                recent.note(mention.start, genus)

    def beside(
        self, mention: Mention, link: Link, senses: Sequence[Taxon]
    ) -> tuple[str, Link] | None:
        """The name in full and its link, if the vernacular name that it explains has its genus.

        In "hemlock (T. canadensis)" one of the word's `senses` does. A `link` to the family of
        one of them stands.
        """
        _, letters, rest = _parts(mention.name)
        genera = dict.fromkeys(g for g in map(genus_name, senses) if g.lower().startswith(letters))
        found = link.taxon
        if not genera or (found and any(self._lineages.share(t, found, "family") for t in senses)):
            return None
        # As listed in any of the genera, before another spelling in any.
        for look_up, genus in product((self._names.listed, self._names.link), genera):
            listed = look_up(name := f"{genus} {rest}", mention.authorship)
            if listed and listed.taxon:
                reason = f"The name beside it is one of {genus}, so this is {name}."
                return name, revised(listed, "abbreviation", 0.9, reason)
        return (mention.name, NO_GENUS) if found else None

    def _headings(self, text: str, tagged: set[int]) -> list[tuple[int, str]]:
        """The genera that open a paragraph or a numbered line, last first.

        One that the tagger missed would hand its species to an earlier genus, so a numbered word
        in capitals, in italics or in the checklists counts too.
        """
        headings = []
        for heading in _HEADING.finditer("\n\n" + text):
            word, start = heading["word"], heading.start("word") - 2
            stands_out = heading["number"] and (word.isupper() or heading["markup"])
            if start in tagged or stands_out or (heading["number"] and self._is_genus(word)):
                headings.append((start, scientific_key(word)))
        return headings[::-1]

    def _link(
        self,
        mention: Mention,
        letters: str,
        rest: str,
        recent: "_RecentGenera",
        in_full: dict[str, dict[str, None]],
    ) -> tuple[str, Link]:
        genera, under_heading = recent.starting_with(letters, mention.start)
        for genus in genera:
            if link := self._spelt_out(genus, rest, mention.authorship, False):
                recent.note(mention.start, genus)
                return f"{genus.capitalize()} {rest}", link
        if not under_heading:
            elsewhere = [g for g in in_full.get(scientific_key(rest), ()) if g.startswith(letters)]
            if len(elsewhere) == 1:
                genera = elsewhere
        if not genera:
            return mention.name, NO_GENUS
        recent.note(mention.start, genera[0])
        link = self._spelt_out(genera[0], rest, mention.authorship, not mention.act)
        name = f"{genera[0].capitalize()} {rest}"
        return name, link or unlinked(f"No checklist has {name}.")

    def _spell_out(self, genus: str, rest: str, authorship: str | None, fuzzy: bool) -> Link | None:
        name = f"{genus.capitalize()} {rest}"
        link = (self._names.link if fuzzy else self._names.listed)(name, authorship)
        reason = f"The document names the genus {genus.capitalize()}, so this is {name}."
        return link and revised(link, "abbreviation", 0.95, reason)


class _RecentGenera:
    """The genera last used with each initial, and the one whose heading the text is under."""

    def __init__(self) -> None:
        self._used: dict[str, dict[str, int]] = defaultdict(dict)
        self._heading = ""

    def note(self, position: int, genus: str) -> None:
        used = self._used[genus[0]]
        used.pop(genus, None)
        used[genus] = position
        if len(used) > _MOST_EARLIER:
            del used[next(iter(used))]

    def note_heading(self, position: int, genus: str) -> None:
        self._heading = genus
        self.note(position, genus)

    def starting_with(self, letters: str, position: int) -> tuple[list[str], bool]:
        """Nearest first. A heading shuts out the genera before it: a flora has moved on."""
        genera: list[str] = []
        for genus, last_used in reversed(self._used[letters[0]].items()):
            if position - last_used > (_REACH_OF_EARLIER if genera else _REACH_OF_LAST):
                break
            if genus.startswith(letters):
                genera.append(genus)
                if genus == self._heading:
                    return genera, True
        return genera, False
