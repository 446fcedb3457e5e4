"""Look up taxa and names."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, compress, count, groupby, islice, repeat
from operator import is_not, itemgetter
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from kgbot.backbone.checklist_entry import Entry, name_in_key, taxon_key
from kgbot.backbone.precedence import EVERYDAY, SHIPPED, Precedence, load_precedence, shipped_table
from kgbot.backbone.roles import FOREIGN, VernacularWords
from kgbot.backbone.synonymy import Hit, Synonymy
from kgbot.backbone.table import Index, Table
from kgbot.names.authors import same_author
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import (
    modifier_key,
    spelling_skeletons,
    vernacular_key,
    vernacular_keys,
    vernacular_prefix,
    word_keys,
)
from kgbot.records import Source, Taxon, Usage
from kgbot.text.folding import clean

T = TypeVar("T")

# How many names of one table `complete` weighs, however short the prefix.
_COMPLETIONS_WEIGHED = 2000
_REMEMBERED = 30_000
# So few are worth copying into a dictionary, which answers five times as fast as a trie.
_FEW_WORDS = 2000
# How alike two skeletons must be, in per cent.
_ALIKE = 82
_LEVEL = itemgetter(0)
_NO_SOURCES = frozenset[str]()


def open_backbone(workspace: Path | None = None) -> "Backbone":
    """The shipped tables, under the checklists that were added to the workspace.

    >>> open_backbone().scientific("Lycopersicon esculentum")[0].taxon.name
    'Solanum lycopersicum'
    """
    return Backbone(load_precedence(workspace))


class Backbone:
    """Several checklists seen as one. Genera and epithets are given as scientific keys.

    `own_sources` are the keys of the user's own name tables, `own_languages` their languages.
    Without `prepared`, no answer is taken as it was worked out ahead.
    """

    def __init__(self, precedence: Precedence, prepared: bool = True) -> None:
        self._tables = tables = precedence.taxonomic
        self._precedence, self.has_checklists = precedence, precedence.installed > 0
        self._synonymy = Synonymy(tables, precedence.installed)
        self._vernacular_levels = [tables.index(table) for table in precedence.vernacular]
        self._epithet_indexes = [index for table in tables if (index := table.index("epithets"))]
        self._skeletons = [index for table in tables if (index := table.index("skeletons"))]
        self._vernacular_indexes = lru_cache(self._open_vernacular_indexes)
        self._vernacular_hits = lru_cache(_REMEMBERED)(self._read_vernacular_hits)
        self._vernacular = lru_cache(_REMEMBERED)(self._vernacular_usages)
        self._skeletons_starting = lru_cache(_REMEMBERED)(self._read_skeletons)
        self._genera_with = lru_cache(_REMEMBERED)(self._read_genera_with)
        self.scientific_roles = lru_cache(_REMEMBERED)(self._read_scientific_roles)
        self.successor = lru_cache(_REMEMBERED)(self._successor)
        self._prior = lru_cache(_REMEMBERED)(self._observations)
        self._words: dict[str, VernacularWords] = {}
        self._name_parts = [
            (dict(trie.items()).get if len(trie) < _FEW_WORDS else trie.get, roles)
            for table in tables
            if (trie := table.trie("name parts")) and (roles := table.section("name part roles"))
        ]
        self.sources: tuple[Source, ...] = tuple(s for t in tables for s in t.header.sources)
        self.own_sources = frozenset(s.key for t in precedence.own for s in t.header.sources)
        self.own_languages = frozenset(code for t in precedence.own for code in t.languages)
        fingerprints = " ".join(table.header.fingerprint for table in tables)
        self.fingerprint = hashlib.sha256(fingerprints.encode()).hexdigest()[:16]
        answers = [shipped_table(f"{EVERYDAY}/{name}") for name in SHIPPED] if prepared else []
        self._prepared = [t for t in answers if t.header.fingerprint == self.fingerprint]

    def prepared(self, question: str, kind: type[T]) -> Callable[[str], T | None]:
        """Gives a key's answer if `kgbot.building.everyday` has worked it out for these tables."""
        decode, indexes = msgspec.msgpack.Decoder(kind).decode, self._answering(question)

        def answer(key: str) -> T | None:
            for index in indexes:
                if (position := index.keys.get(key)) is not None:
                    return decode(index.value(position))
            return None

        return answer

    def prepared_list(self, question: str) -> Callable[[str], list[Any]]:
        """The same for a list, of which each table's file has its own items. It may be empty."""
        indexes = self._answering(question)
        return lambda key: [item for index in indexes for item in index.items(key)]

    def _answering(self, question: str) -> list[Index]:
        return [index for table in self._prepared if (index := table.index(question))]

    def without_checklists(self) -> "Backbone | None":
        """The same without the workspace's checklists; None if it has none."""
        taxonomic, vernacular, installed, own = self._precedence
        rest = taxonomic[installed:]
        vernacular = [table for table in vernacular if table in rest]
        return Backbone(Precedence(rest, vernacular, 0, own)) if installed else None

    def scientific(self, name: str) -> tuple[Usage, ...]:
        """What the first checklist that has the name makes of it, then homonyms from others."""
        hits = self._synonymy.hits(scientific_key(name))
        if len(hits) == 1:
            usage = self._usage(hits[0], hits)
            return (usage,) if usage else ()
        usages: list[Usage] = []
        settled = False
        # Once a table has settled the name, lower ones count only for their authors.
        with_authors = [level for level, entry in hits if entry.authorship]
        for level, listed in groupby(hits, _LEVEL):
            if not settled or level in with_authors:
                found = [usage for hit in listed if (usage := self._usage(hit, hits))]
                usages = _joined(usages, found) if settled else found + usages
                for usage in found:
                    settled = settled or usage.status != "misapplied"
        if len(usages) > 1:
            usages = _as_spelt(clean(name), usages)
        return tuple(usages)

    def _usage(self, hit: Hit, hits: Sequence[Hit] = ()) -> Usage | None:
        level, entry = hit
        if entry.status == "accepted":
            if level != hits[0][0] and self._synonymy.meaning(hit, hits) != hit:
                return None
            taxon = self._synonymy.describe(hit, hits)
            return Usage(entry.name, taxon, "accepted", entry.source, taxon.authorship)
        if entry.status == "identifier" or not (meant := self._synonymy.target(hit)):
            return None
        return _usage_for(meant, entry)

    def vernacular(
        self, name: str, language: str, but: frozenset[str] = _NO_SOURCES
    ) -> tuple[Usage, ...]:
        """The name's usages in every source `but` those, in order of precedence."""
        key = vernacular_key(name, language)
        return self._vernacular(key, language, but) if self._vernacular_hits(key, language) else ()

    def _vernacular_usages(self, key: str, language: str, but: frozenset[str]) -> tuple[Usage, ...]:
        hits = self._vernacular_hits(key, language)
        wanted = [hit for hit in hits if hit[1].source not in but] if but else hits
        if but and len(wanted) == len(hits):
            return self._vernacular(key, language, _NO_SOURCES)
        # Comparing whole records is slow, and these fields tell them apart.
        usages = {
            (usage.name, usage.taxon.key, usage.source, usage.language, usage.authorship): usage
            for usage in map(self._usage, wanted)
            if usage
        }
        return tuple(usages.values())

    def _read_vernacular_hits(self, key: str, language: str) -> list[Hit]:
        hits = []
        for level, table, index in self._vernacular_indexes(language):
            if (position := index.keys.get(key)) is not None:
                for entry in table.entries_at(index, position, key):
                    hits.append((level, entry))
        return hits

    def _open_vernacular_indexes(self, language: str) -> list[tuple[int, Table, Index]]:
        return [
            (level, self._tables[level], index)
            for level in self._vernacular_levels
            if (index := self._tables[level].index(f"vernacular {language}"))
        ]

    def vernacular_sources(self, name: str, language: str) -> frozenset[str]:
        """The keys of the sources that list the name; several times as fast as `vernacular`."""
        hits = self._vernacular_hits(vernacular_key(name, language), language)
        return frozenset([entry.source for _, entry in hits])

    def vernaculars_starting(self, word: str, language: str, limit: int) -> Iterator[str]:
        """The listed names that are this word or begin with it, at most `limit` of each table."""
        for _, table, index in self._vernacular_indexes(language):
            longer = islice(index.keys.iterkeys(vernacular_prefix(word, language)), limit)
            for key in {vernacular_key(word, language), *longer}:
                if (position := index.keys.get(key)) is not None:
                    yield from (entry.name for entry in table.entries_at(index, position, key))

    def is_scientific(self, name: str) -> bool:
        """Whether any table lists the name; several times as fast as `scientific`."""
        key = scientific_key(name)
        for _, _, index in self._synonymy.indexes:  # noqa: SIM110 (twice as fast)
            if key in index.keys:
                return True
        return False

    def is_vernacular(self, name: str, language: str) -> bool:
        return bool(self._vernacular_hits(vernacular_key(name, language), language))

    def are_vernacular(self, names: Sequence[str], language: str) -> list[bool]:
        """`is_vernacular` for many names, several times as fast."""
        keys = vernacular_keys(names, language)
        tries = (index.keys for _, _, index in self._vernacular_indexes(language))
        listed = set[str]().union(*(filter(trie.__contains__, keys) for trie in tries))
        return list(map(listed.__contains__, keys))

    def spelt_alike(self, name: str) -> list[tuple[str, str]]:
        """The language and name of each everyday name that this may be an old spelling of."""
        from rapidfuzz import fuzz, process  # `kgbot link` mostly does without.

        (key,) = spelling_skeletons([name])
        if key and key not in (keys := self._skeletons_starting(key[:3])):
            key, *_ = process.extractOne(key, keys, scorer=fuzz.ratio, score_cutoff=_ALIKE) or ("",)
        if not key:
            return []
        found = (item.partition("\t") for index in self._skeletons for item in index.items(key))
        return list(dict.fromkeys((language, listed) for language, _, listed in found))

    def _read_skeletons(self, start: str) -> list[str]:
        return list(chain.from_iterable(index.keys.keys(start) for index in self._skeletons))

    def are_spelt_alike(self, words: Sequence[str]) -> list[bool]:
        """Whether each word has the very skeleton of an everyday name."""
        keys = spelling_skeletons(words)
        listed = set[str]().union(*(filter(i.keys.__contains__, keys) for i in self._skeletons))
        return list(map(listed.__contains__, keys))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """Those that have vernacular names."""
        return tuple(dict.fromkeys(code for table in self._tables for code in table.languages))

    def _definition(self, key: str) -> Hit | None:
        hits = self._synonymy.hits(scientific_key(name_in_key(key)))
        for hit in hits:
            if hit[1].status == "accepted" and taxon_key(hit[1]) == key:
                return self._synonymy.meaning(hit, hits)
        return None

    def taxon(self, key: str) -> Taxon | None:
        """None also for a taxon that a checklist has renamed."""
        taxon = self.successor(key)
        return taxon if taxon and taxon.key == key else None

    def _successor(self, key: str) -> Taxon | None:
        """The taxon of this key, or the one that a checklist has put in its place."""
        hit = self._definition(key)
        return self._synonymy.taxon(hit) if hit else None

    def current(self, taxon: Taxon) -> Taxon | None:
        """What today's checklists call a taxon of an earlier one, unless that is in doubt."""
        if successor := self.successor(taxon.key):
            return successor
        usages = [
            usage
            for usage in self.scientific(taxon.name)
            if usage.status != "misapplied" and usage.taxon.kingdom == taxon.kingdom
        ]
        by_author = [usage for usage in usages if usage.authorship == taxon.authorship]
        usages = (taxon.authorship and by_author) or usages
        taxa = {usage.taxon for usage in usages if usage.source == usages[0].source}
        return taxa.pop() if len(taxa) == 1 else None

    def line(self, taxon: Taxon) -> Iterator[Taxon]:
        """The taxon and its ancestors, lowest first, each looked up only when it is reached.

        Where checklists contradict each other in a circle, the line ends.
        """
        seen = {taxon.key}
        yield taxon
        while taxon.parent and taxon.parent not in seen and (parent := self.taxon(taxon.parent)):
            seen.add(parent.key)
            yield (taxon := parent)

    def ancestors(self, taxon: Taxon) -> tuple[Taxon, ...]:
        """Parent first."""
        return tuple(self.line(taxon))[1:]

    def descendants(self, taxon: Taxon) -> list[Taxon]:
        """The taxa below one. Above a genus that takes a second, as no table lists children."""

        def is_below(other: Taxon) -> bool:
            return any(above.key == taxon.key for above in self.ancestors(other))

        def named(keys: Iterable[str]) -> list[Taxon]:
            usages = chain.from_iterable(map(self.scientific, keys))
            return [usage.taxon for usage in usages if usage.status == "accepted"]

        genera = [above for above in self.line(taxon) if above.rank == "genus"]
        if not genera and " " not in taxon.name:
            genera = list(filter(is_below, named(self._genera)))
        starts = {scientific_key(each.name).partition(" ")[0] + " " for each in (taxon, *genera)}
        indexes = [index for _, _, index in self._synonymy.indexes]
        keys = {key for start in starts for index in indexes for key in index.keys.keys(start)}
        found = chain.from_iterable(map(self.line, [*genera, *named(sorted(keys))]))
        return list(filter(is_below, dict.fromkeys(found)))

    def names(self, taxon: Taxon, but: Collection[str] = ()) -> tuple[Usage, ...]:
        """The accepted name, the synonyms that hold, and the vernacular names.

        Those of the sources in `but` are left out.
        """
        hit = self._definition(taxon.key)
        if hit is None:
            return ()
        others = list(self._synonymy.referring(hit, but))
        scientific = dict.fromkeys(entry.name for _, entry in (hit, *others) if not entry.language)
        usages = [
            usage
            for name in scientific
            for usage in self.scientific(name)
            if usage.taxon.key == taxon.key and usage.source not in but
        ]
        vernacular = [other for other in others if other[1].language]
        vernacular.sort(key=lambda other: self._vernacular_levels.index(other[0]))
        meant = self._synonymy.taxon(hit)
        usages += [_usage_for(meant, entry) for _, entry in vernacular]
        return tuple(dict.fromkeys(usages))

    def former_names(self, taxon: Taxon) -> list[str]:
        """The names of the lower tables' taxa that an added checklist has merged into this one."""
        hit = self._definition(taxon.key) if self.has_checklists else None
        merged = self._synonymy.merged(hit).values() if hit else ()
        return [entry.name for hits in merged for _, entry in hits]

    def prior(self, taxon: Taxon) -> int:
        """How often the taxon was observed on iNaturalist."""
        return self._prior(taxon.key, taxon.name)

    def _observations(self, key: str, name: str) -> int:
        hit = self._definition(key)
        if hit is None:
            return 0
        hits = self._synonymy.hits(scientific_key(name))
        if len(hits) == 1 and not self.has_checklists:
            return hit[1].observations
        merged = chain.from_iterable(self._synonymy.merged(hit).values())
        return max(
            e.observations for _, e in (hit, *self._synonymy.equivalents(hit, hits), *merged)
        )

    @cached_property
    def _genera(self) -> list[str]:
        sections = (table.section("genera") for table in self._tables)
        lists = (msgspec.msgpack.decode(section) for section in sections if section)
        return list(dict.fromkeys(chain.from_iterable(lists)))

    def genera(self) -> Sequence[str]:
        return self._genera

    def epithets(self, genus: str) -> Sequence[str]:
        prefix = scientific_key(genus) + " "
        cut = len(prefix)
        keys = chain.from_iterable(
            index.keys.keys(prefix) for _, _, index in self._synonymy.indexes
        )
        return [rest for key in dict.fromkeys(keys) if " " not in (rest := key[cut:])]

    def genera_with(self, epithet: str) -> Sequence[str]:
        return self._genera_with(scientific_key(epithet))

    def _read_genera_with(self, key: str) -> Sequence[str]:
        lists = [genera for index in self._epithet_indexes if (genera := index.items(key))]
        return lists[0] if len(lists) == 1 else list(dict.fromkeys(chain.from_iterable(lists)))

    def is_epithet(self, word: str) -> bool:
        """Whether there are `genera_with` it; several times as fast."""
        key = scientific_key(word)
        return any(key in index.keys for index in self._epithet_indexes)

    def foreign(self, genus: str) -> bool:
        """An animal, bacterial, protozoan or virus genus. It may be a plant genus too."""
        return bool(self.scientific_roles(genus) & FOREIGN)

    def _read_scientific_roles(self, word: str) -> int:
        """The `Role` flags that a word has in scientific names."""
        key, found = scientific_key(word), 0
        for find, roles in self._name_parts:
            if (position := find(key)) is not None:
                found |= roles[position]
        return found

    def _with_scientific_roles(self, keys: Sequence[str], roles: list[int]) -> list[int]:
        for find, table_roles in self._name_parts:
            positions: list[Any] = list(map(find, keys))
            for place in compress(count(), map(is_not, positions, repeat(None))):
                roles[place] |= table_roles[positions[place]]
        return roles

    def word_roles(self, word: str, language: str) -> int:
        """The `Role` flags of a word, whatever its case."""
        return self.words_roles([word], language)[0]

    def words_roles(self, words: Sequence[str], language: str) -> list[int]:
        """`word_roles` for many words, several times as fast."""
        if language not in self._words:
            sections = (table.section(f"words {language}") for table in self._tables)
            tables = (msgspec.msgpack.decode(section) for section in sections if section)
            self._words[language] = VernacularWords(tables, language)
        scientific, nouns, modifiers = word_keys(words, language)
        return self._with_scientific_roles(
            scientific, self._words[language].roles(nouns, modifiers)
        )

    def starts_vernacular(self, words: Sequence[str], language: str) -> bool:
        """Whether a vernacular name has these words at its start, and more after them."""
        key = " ".join([modifier_key(word, language) for word in words])
        name = f"beginnings {language}"
        return any(key in trie for table in self._tables if (trie := table.trie(name)))

    def complete(self, prefix: str, limit: int) -> list[Usage]:
        """Names that start with the prefix: those of the most observed taxa first."""
        ranked = []
        for table in self._tables:
            for language in (None, *table.languages):
                name = f"vernacular {language}" if language else "scientific"
                start = vernacular_prefix(prefix, language) if language else scientific_key(prefix)
                if start and (index := table.index(name)):
                    for key in islice(index.keys.iterkeys(start), _COMPLETIONS_WEIGHED):
                        ranked.append((len(key) - len(start), key, language or ""))
        usages = [
            usage
            for _, key, language in sorted(set(ranked))[: 20 * limit]
            for usage in (
                self._vernacular(key, language, _NO_SOURCES) if language else self.scientific(key)
            )
        ]
        distinct = {(u.name.lower(), u.taxon.key): u for u in reversed(usages)}
        typed = clean(prefix).lower()
        return sorted(
            distinct.values(),
            key=lambda u: (u.name.lower() != typed, -self.prior(u.taxon), len(u.name), u.name),
        )[:limit]


def _usage_for(taxon: Taxon, entry: Entry) -> Usage:
    assert entry.status != "identifier"
    return Usage(
        entry.name,
        taxon,
        entry.status,
        entry.source,
        entry.authorship,
        entry.language,
        illegitimate=entry.homonym,
    )


def _joined(higher: list[Usage], lower: list[Usage]) -> list[Usage]:
    """A lower checklist adds authors, and names that are plainly another author's."""
    valid = [usage for usage in higher if usage.status != "misapplied"]
    for usage in lower:
        if not usage.authorship:
            continue
        twin = next((known for known in higher if known.taxon.key == usage.taxon.key), None)
        if twin and not twin.authorship and usage.status != "misapplied":
            higher[higher.index(twin)] = replace(twin, authorship=usage.authorship)
        elif not twin and all(
            known.authorship and not same_author(known.authorship, usage.authorship)
            for known in valid
        ):
            higher.append(usage)
    return higher


def _as_spelt(name: str, usages: list[Usage]) -> list[Usage]:
    """A key has no rank marker; where the name's own marker is listed, the others drop out."""
    spelt = [usage for usage in usages if usage.name == name and usage.status != "misapplied"]
    if spelt and "." in name:
        usages = [usage for usage in usages if usage.name == name]
    return usages
