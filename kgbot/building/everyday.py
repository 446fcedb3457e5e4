"""Write the tables in gazetteers/everyday: `python -m kgbot.building.everyday`.

They hold the answers that the linker and the graph need most often, as their own code works them
out from the shipped tables. Each file holds what is taken from the shipped table of its name, so
that no file mixes licences. `Backbone.prepared` reads them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from msgspec.msgpack import encode
from msgspec.structs import replace

from kgbot.backbone.compiling import packed_index, plain_index, write_table
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import (
    EVERYDAY,
    RECALLED,
    SHIPPED,
    USUAL_SENSES,
    load_precedence,
    shipped_table,
    shipped_table_path,
)
from kgbot.backbone.table import Header
from kgbot.graph.iris import Iris
from kgbot.graph.taxa import TaxonEmitter, with_ancestors
from kgbot.linking.lineage import Lineages
from kgbot.linking.lists import ListLinker
from kgbot.linking.prepared import ACCEPTED, LISTED, Form, Pieces
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.vernacular import LANGUAGES
from kgbot.memory import collector_paused
from kgbot.names.scientific import scientific_key
from kgbot.records import Link, Taxon

# A taxon is an everyday one if one of these sources gives it a vernacular name.
_EVERYDAY_SOURCES = (USUAL_SENSES, RECALLED, "germansl")
# The other answers are too short to be worth unpacking.
_PACKED = ("taxa", "labels", "genera of families")
_BLOCK_BYTES = 700


def listed_names(language: str) -> dict[str, str]:
    """Every vernacular name of the shipped tables in a language, and the first table with it."""
    names, question = dict[str, str](), f"vernacular {language}"
    for name in reversed(SHIPPED):
        table = shipped_table(name)
        keys = index.keys if (index := table.index(question)) else ()
        names |= {entry.name: name for key in keys for entry in table.entries(question, key)}
    return dict(sorted(names.items()))


class Answers:
    """What a backbone that has none prepared works out: `filed[table][question][key]`."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone, self._linker = backbone, ListLinker(backbone)
        self._tables = {name: shipped_table(name) for name in SHIPPED}
        self._table_of = {s.key: n for n, t in self._tables.items() for s in t.header.sources}
        self._listed = {language: listed_names(language) for language in LANGUAGES}
        self._listing = {k: v for names in self._listed.values() for k, v in names.items()}
        self._numbers: dict[tuple[str, str, bytes], str] = {}
        self.filed = {name: defaultdict[str, dict[str, Any]](dict) for name in SHIPPED}
        self._add_links()
        self._add_labels()
        self._add_genera()

    def _add_links(self) -> None:
        links = {name: self._linker.link_offline(name) for name in self._listing}
        # By taxon, since neighbours are compressed together.
        for name in sorted(links, key=lambda name: (_first_name(links[name]), name)):
            link, table = links[name], self._listing[name]
            own = [code for code in LANGUAGES if name in self._listed[code]]
            languages = [code for code in own if self._linker.link_offline(name, code) == link]
            listed = link.matched_name or name
            taxa = [self._taxon(taxon) for taxon in (link.taxon, *link.candidates) if taxon]
            if listed in self._listing and all(taxa):
                self.filed[table]["links"][name] = Pieces(
                    self._piece(table, "forms", Form(_without_names(link, listed), languages)),
                    taxa.pop(0) if link.taxon else None,
                    tuple(taxa),
                    None if listed == name else self._piece(self._listing[listed], "names", listed),
                )

    def _piece(self, table: str, question: str, value: object) -> str:
        number = self._numbers.setdefault((table, question, encode(value)), str(len(self._numbers)))
        self.filed[table][question][number] = value
        return number

    def _taxon(self, taxon: Taxon) -> str:
        """Its number. That is empty if other tables have lent the taxon more than its author."""
        table, key = self._table_of[taxon.source or ""], scientific_key(taxon.name)
        own = self._tables[table].entries("scientific", key)
        if all(entry.ids != taxon.ids for entry in own):
            return ""
        if any(entry.authorship == taxon.authorship for entry in own):
            return self._piece(table, "taxa", taxon)
        number = self._piece(table, "taxa", replace(taxon, authorship=None))
        lender = next(
            name
            for name, other in self._tables.items()
            if any(e.authorship == taxon.authorship for e in other.entries("scientific", key))
        )
        self.filed[lender]["authors"][number] = taxon.authorship
        return number

    def _add_labels(self) -> None:
        backbone, emitter = self._backbone, TaxonEmitter(self._backbone, Iris(""), self._linker)
        usages = (backbone.vernacular(n, code) for code in LANGUAGES for n in self._listed[code])
        taxa = {u.taxon.key: u.taxon for u in chain(*usages) if u.source in _EVERYDAY_SOURCES}
        lineages = sorted(with_ancestors(taxa.values(), backbone), key=lambda each: each[0].key)
        for taxon, ancestors in lineages:
            for label, source in emitter.labels(taxon, ancestors).items():
                self._append(source, "labels", taxon.key, label)

    def _add_genera(self) -> None:
        names = ScientificNames(self._backbone, Lineages(self._backbone))
        for genus in sorted(self._backbone.genera()):
            if family := names.family_key(genus):
                source = self._backbone.scientific(genus)[0].source
                self._append(source, "genera of families", family, genus)

    def _append(self, source: str, question: str, key: str, item: object) -> None:
        self.filed[self._table_of[source]][question].setdefault(key, []).append(item)

    def encoded(self, table: str) -> Iterator[tuple[str, dict[str, bytes]]]:
        for question, values in self.filed[table].items():
            yield question, {key: encode(value) for key, value in values.items()}


def _first_name(link: Link) -> str:
    return next((taxon.name for taxon in (link.taxon, *link.candidates) if taxon), "")


def _without_names(link: Link, listed: str) -> Link:
    reasons: Iterable[str] = (
        reason.replace(f"“{listed}”", f"“{LISTED}”") for reason in link.reasons
    )
    if link.taxon:
        reasons = [reason.replace(link.taxon.name, ACCEPTED) for reason in reasons]
    return Link(None, link.match, link.score, link.matched_name and LISTED, (), tuple(reasons))


@collector_paused()
def main() -> None:
    answers = Answers(backbone := Backbone(load_precedence(None), prepared=False))
    for table in SHIPPED:
        indexes = (
            packed_index(question, values, _BLOCK_BYTES)
            if question in _PACKED
            else plain_index(question, values)
            for question, values in answers.encoded(table)
        )
        header = Header((), backbone.fingerprint, {}, (), {})
        write_table(shipped_table_path(f"{EVERYDAY}/{table}"), header, chain.from_iterable(indexes))


if __name__ == "__main__":
    main()
