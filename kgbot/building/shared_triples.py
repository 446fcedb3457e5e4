"""The triples that belong to no one document: taxa, totals, and whatever documents share.

Each has one or more claimants, and leaves the graph with the last of them.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from msgspec import msgpack
from msgspec.structs import asdict

from kgbot.backbone.lookup import Backbone
from kgbot.errors import KgbotError
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import Statements, integer
from kgbot.graph.snapshots import Draft
from kgbot.graph.taxa import (
    Lineage,
    TaxonEmitter,
    labels_in,
    replaced_taxon,
    with_ancestors,
    without_labels,
)
from kgbot.records import Taxon
from kgbot.workspace.decisions import Decision, not_among
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.stored import DescribedTaxon, pack, unpack
from kgbot.workspace.withholding import WithheldNames, withheld_names

if TYPE_CHECKING:
    from kgbot.pipeline import Pipeline
    from kgbot.workers.documents import Workers

_TAXA_A_TASK = 150  # Fewer are described in less time than it takes to send them.
# The fact that holds the keys of the taxa whose descriptions lack a withheld name.
_SHORTENED = "shortened taxa"


class TaxaAhead:
    """A build's workers describe the new taxa, whose names they have looked up already."""

    def __init__(self, ledger: Ledger, backbone: Backbone, iris: Iris, workers: "Workers") -> None:
        self._ledger, self._backbone, self._iris, self.workers = ledger, backbone, iris, workers
        self._asked: set[str] = set()
        self._started: list[tuple[list[Lineage], Callable[[], Iterator[bytes]]]] = []
        self._described: dict[Lineage, bytes] = {}

    def start(self) -> None:
        """Set them on the taxa of the documents that are stored so far."""
        backbone, known = self._backbone, self._asked.union(self._ledger.described_taxa())
        keys = self._ledger.mentioned_taxa().keys() - known if self.workers.is_used else ()
        lineages = with_ancestors(filter(None, map(backbone.taxon, keys)), backbone)
        # By name, since the species of a genus share much.
        new = sorted((x for x in lineages if x[0].key not in known), key=lambda x: x[0].name)
        for at in range(0, len(new), _TAXA_A_TASK) if len(new) > _TAXA_A_TASK else ():
            task = new[at : at + _TAXA_A_TASK]
            self._asked.update(taxon.key for taxon, _ in task)
            self._started.append((task, self.workers.run(partial(_describe, self._iris, task))))

    def finish(self) -> dict[Lineage, bytes]:
        """Each described taxon's packed triples. The workers stop; a failure costs only time."""
        while self._started:
            task, wait = self._started.pop()
            with suppress(KgbotError):
                self._described.update(zip(task, wait(), strict=True))
        self.workers.stop()
        return self._described


class SharedTriples:
    """Brings the workspace's tables and a draft up to date together, within one transaction."""

    def __init__(
        self,
        ledger: Ledger,
        backbone: Backbone,
        iris: Iris,
        draft: Draft,
        withheld: WithheldNames | None,
    ) -> None:
        self._ledger = ledger
        self._database = ledger.workspace.database
        self._backbone = backbone
        self._iris = iris
        self._draft = draft
        self._withheld = withheld
        self._given_up: set[bytes] = set()
        self._mentions, self._documents = Counter[str](), Counter[str]()
        self._stored_taxa = lru_cache(maxsize=1)(self._taxa_of)
        self.parents: dict[str, str | None] = {}

    def start_afresh(self) -> None:
        """Forget all of them, but for the taxa that today's checklists no longer have."""
        database = self._database
        database.run("INSERT OR REPLACE INTO former_taxa SELECT key, record FROM taxa")
        keys = database.all("SELECT key FROM former_taxa")
        current = [row for row in keys if self._backbone.taxon(row[0])]
        database.run_many("DELETE FROM former_taxa WHERE key = ?", current)
        database.run("DELETE FROM taxa")
        database.run("DELETE FROM totals")
        self._ledger.set_fact(_SHORTENED, [])

    def give_up(self, triples: bytes) -> None:
        self._given_up.update(triples.splitlines())

    def claim(self, triples: bytes) -> None:
        """Add triples; those that were given up before stay where they are."""
        if self._given_up:
            lines = set(triples.splitlines())
            triples = b"".join(line + b"\n" for line in lines - self._given_up)
            self._given_up -= lines
        self._draft.add(triples)

    def count(self, versions: Iterable[Version], sign: int) -> None:
        """Add what the versions mention to the next totals, or with -1 take it off."""
        for version in versions:
            for resource, count in self._ledger.counts(version.id).items():
                self._mentions[resource] += sign * count
                self._documents[resource] += sign

    def update_totals(self) -> None:
        mentions, documents = self._mentions, self._documents
        changed = [resource for resource in mentions if mentions[resource] or documents[resource]]
        before, after, rows = Statements(), Statements(), []
        any_stored = self._database.value("SELECT 1 FROM totals LIMIT 1")
        sql = "SELECT mentions, documents FROM totals WHERE resource = ?"
        for resource in changed:
            [old] = (any_stored and self._database.all(sql, resource)) or [(0, 0)]
            rows.append((resource, old[0] + mentions[resource], old[1] + documents[resource]))
            self._state_total(before, resource, *old)
            self._state_total(after, *rows[-1])
        self._database.run_many("INSERT OR REPLACE INTO totals VALUES (?, ?, ?)", sorted(rows))
        empty = [row[:1] for row in rows if not row[2]]
        self._database.run_many("DELETE FROM totals WHERE resource = ?", empty)
        self._draft.remove(Statements(set(before).difference(after)).encoded())
        self._draft.add(after.encoded())

    def update_taxa(self, ahead: TaxaAhead | None) -> None:
        """Describe the taxa that are now mentioned and their ancestors, and drop the others."""
        database, emitter = self._database, TaxonEmitter(self._backbone, self._iris)
        stored = self._ledger.described_taxa()
        new: list[Taxon] = []
        mentioned = self._ledger.mentioned_taxa()
        for start in sorted(mentioned, key=mentioned.__getitem__):
            key: str | None = start
            while key is not None and key not in self.parents:
                if key in stored:
                    self.parents[key] = stored[key]
                elif taxon := self._find(key, mentioned.get(key)):
                    self.parents[key] = taxon.parent
                    new.append(taxon)
                key = self.parents.get(key)
        self.forget_taxa(stored.keys() - self.parents.keys())
        ready, shortened = ahead.finish() if ahead else {}, _shortened(self._ledger)
        for start_at in range(0, len(new), _TAXA_A_TASK):
            taxa = new[start_at : start_at + _TAXA_A_TASK]
            lineages = [(taxon, self._ancestors(taxon.key)) for taxon in taxa]
            blobs = [ready.get(x) or pack(emitter.describe(*x).encoded()) for x in lineages]
            described = list(map(unpack, blobs))
            hidden = self._withheld and self._withheld.among(labels_in(b"".join(described)))
            for taxon, packed, triples in zip(taxa, blobs, described, strict=True):
                if hidden and (left := without_labels(triples, hidden, taxon)) != triples:
                    packed = pack(triples := left)
                    shortened.add(taxon.key)
                self.claim(triples)
                record = DescribedTaxon(**asdict(taxon), labels=tuple(labels_in(triples)))
                row = taxon.key, taxon.parent, msgpack.encode(record), packed
                database.run("INSERT INTO taxa VALUES (?, ?, ?, ?)", *row)
        self._ledger.set_fact(_SHORTENED, sorted(shortened & self.parents.keys()))

    def forget_taxa(self, keys: Collection[str]) -> None:
        """Give up their descriptions. `update_taxa` describes anew those that are still needed."""
        for key in keys:
            sql = "SELECT triples FROM taxa WHERE key = ?"
            self.give_up(unpack(self._database.value(sql, key)))
            self._database.run("DELETE FROM taxa WHERE key = ?", key)
        self._ledger.set_fact(_SHORTENED, sorted(_shortened(self._ledger).difference(keys)))

    def replaced_taxa(self) -> Statements:
        out = Statements()
        for key, record in self._database.all("SELECT key, record FROM former_taxa"):
            former = msgpack.decode(record, type=Taxon)
            successor = self._backbone.current(former)
            if self._withheld and self._withheld.among([former.name]):
                continue
            if successor and successor.key in self.parents and key not in self.parents:
                out += replaced_taxon(former, successor, self._iris)
        return out

    def drop_unclaimed(self, changed: Sequence[Version]) -> None:
        """Once the ledger is settled, remove what was given up and is stated by nobody else."""
        for version in changed if self._given_up else ():
            for triples in self._ledger.shared_triples(version.id):
                self._given_up.difference_update(triples.splitlines())
        # No other document states anything of this one, or of the dataset. Mostly that is all.
        iris = self._iris
        marks = [f"<{iri}".encode() for iri in (f"{iris.base}document/", iris.dataset, iris.build)]
        sure = {line for line in self._given_up if any(map(line.partition(b'"')[0].count, marks))}
        self._given_up -= sure
        for triples in self._standing_claims(changed):
            if not self._given_up:
                break
            self._given_up.difference_update(triples.splitlines())
        self._draft.remove(b"\n".join([*self._given_up, *sure, b""]))

    def _standing_claims(self, but: Sequence[Version]) -> Iterator[bytes]:
        for version in {each.id for each in self._ledger.wanted()} - {each.id for each in but}:
            yield from self._ledger.shared_triples(version)
        stem = f"<{self._iris.taxon('')}".encode()
        subjects = {line[1 : line.index(b">")] for line in self._given_up if line.startswith(stem)}
        for subject in subjects:
            key = self._iris.key(subject.decode())
            if packed := self._database.value("SELECT triples FROM taxa WHERE key = ?", key):
                yield unpack(packed)

    def _state_total(self, out: Statements, resource: str, mentions: int, documents: int) -> None:
        if documents:
            is_document = resource.startswith(f"<{self._iris.base}document/")
            spread = None if is_document else integer(documents)
            out.say(resource, ("kg:mentionCount", integer(mentions)), ("kg:documentCount", spread))

    def _find(self, key: str, version: int | None) -> Taxon | None:
        """The checklists lack a taxon that was matched online, or linked before they changed."""
        if taxon := self._backbone.taxon(key):
            return taxon
        if record := self._database.value("SELECT record FROM former_taxa WHERE key = ?", key):
            return msgpack.decode(record, type=Taxon)
        return self._stored_taxa(version).get(key) if version else None

    def _taxa_of(self, version: int) -> dict[str, Taxon]:
        analyses = [analysis for _, _, analysis in self._ledger.analyses(version)]
        taxa = [mention.link.taxon for analysis in analyses for mention in analysis.mentions]
        taxa += [decision.taxon for decision in self._ledger.workspace.decisions.active()]
        return {taxon.key: taxon for taxon in taxa if taxon}

    def _ancestors(self, key: str) -> tuple[str, ...]:
        line = [key]
        while (parent := self.parents[line[-1]]) in self.parents and parent not in line:
            line.append(str(parent))
        return tuple(line[1:])


def taxa_to_relabel(ledger: Ledger, decisions: Sequence[Decision], backbone: Backbone) -> set[str]:
    """The described taxa that list a name which is now withheld, or which is so no longer."""
    applied, database = ledger.workspace.decisions.applied(), ledger.workspace.database
    ended = any(each.action == "withhold" and each.name for each in not_among(applied, decisions))
    keys = _shortened(ledger) if ended else set()
    if names := withheld_names(not_among(decisions, applied), backbone):
        # Another plant may be listed under a withheld name, as "American mandrake" is.
        decode = msgpack.Decoder(DescribedTaxon).decode
        taxa = [decode(record) for (record,) in database.rows("SELECT record FROM taxa")]
        if hidden := names.among(label for taxon in taxa for label in taxon.labels).keys():
            keys.update(taxon.key for taxon in taxa if not hidden.isdisjoint(taxon.labels))
    if names or ended:
        # The graph keeps a former name beside its successor.
        for (record,) in database.all("SELECT record FROM former_taxa"):
            former = msgpack.decode(record, type=Taxon)
            if ended or (names and names.among([former.name])):
                successor = backbone.current(former)
                if successor and ledger.workspace.taxon(successor.key):
                    keys.add(successor.key)
    return keys


def _shortened(ledger: Ledger) -> set[str]:
    return set(ledger.workspace.fact(_SHORTENED, list[str]) or ())


def _describe(iris: Iris, lineages: Sequence[Lineage], pipeline: "Pipeline") -> list[bytes]:
    emitter = TaxonEmitter(pipeline.backbone, iris, pipeline.linker)
    return [pack(emitter.describe(*lineage).encoded()) for lineage in lineages]
