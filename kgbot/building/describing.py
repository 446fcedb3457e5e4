"""Describe a build's new taxa in its workers, which share the work and know their names already."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

from kgbot.backbone.lookup import Backbone
from kgbot.building.pool import LocalWorkers
from kgbot.errors import KgbotError
from kgbot.graph.iris import Iris
from kgbot.graph.taxa import Lineage, TaxonEmitter, with_ancestors
from kgbot.pipeline import Settings, load_pipeline
from kgbot.workspace.stored import pack

# Fewer are described in less time than it takes to send them.
_TAXA_A_TASK = 150


class Descriptions:
    """The workers' last job. `stamp` is the `Publication.taxa` that its results hold for."""

    def __init__(
        self,
        lineages: Sequence[Lineage],
        workers: LocalWorkers,
        settings: Settings,
        iris: Iris,
        withheld: Collection[str],
        stamp: str,
    ) -> None:
        self.stamp = stamp
        self._workers = workers
        tasks = [lineages[at : at + _TAXA_A_TASK] for at in range(0, len(lineages), _TAXA_A_TASK)]
        start = partial(workers.start, _describe, settings, iris, withheld)
        self._started = [(task, start(task)) for task in tasks] if len(tasks) > 1 else []
        self._packed: dict[Lineage, bytes] = {}

    def wait(self) -> dict[Lineage, bytes]:
        """The packed triples of each taxon. Publishing makes any that a worker failed to."""
        while self._started:
            task, result = self._started.pop()
            with suppress(KgbotError):
                self._packed.update(zip(task, result(), strict=True))
        self._workers.stop()
        return self._packed


def new_lineages(
    keys: Collection[str], described: Collection[str], backbone: Backbone
) -> list[Lineage]:
    """Of these taxa and their ancestors, by name: a genus's species share much."""
    taxa = filter(None, (backbone.taxon(key) for key in keys if key not in described))
    new = [lineage for lineage in with_ancestors(taxa, backbone) if lineage[0].key not in described]
    return sorted(new, key=lambda lineage: lineage[0].name)


def _describe(
    settings: Settings, iris: Iris, withheld: Collection[str], lineages: Sequence[Lineage]
) -> list[bytes]:
    pipeline = load_pipeline(settings)
    emitter = TaxonEmitter(pipeline.backbone, iris, withheld, pipeline.linker)
    return [pack(emitter.describe(*lineage).encoded()) for lineage in lineages]
