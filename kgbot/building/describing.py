"""Describe a build's new taxa in its workers, which share the work and know their names already."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial

from kgbot.building.pool import LocalWorkers, WorkerLostError
from kgbot.graph.iris import Iris
from kgbot.graph.taxa import TaxonEmitter
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Taxon
from kgbot.workspace.stored import pack

# A taxon and the keys of its ancestors, which between them settle its description.
Lineage = tuple[Taxon, tuple[str, ...]]
# Calling it waits for the packed triples of each. Publishing makes any that it lacks.
Descriptions = Callable[[], dict[Lineage, bytes]]

# Fewer are described in less time than it takes to send them.
_TAXA_A_TASK = 150


def describe_taxa(
    keys: Collection[str],
    described: Collection[str],
    workers: LocalWorkers,
    settings: Settings,
    iris: Iris,
    withheld: Collection[str],
) -> Descriptions:
    """Start on these taxa and their ancestors. It is the workers' last job."""
    backbone = load_pipeline(settings).backbone
    lineages: dict[str, Lineage] = {}
    for key in keys:
        if key not in described and key not in lineages and (taxon := backbone.taxon(key)):
            line = [taxon, *backbone.ancestors(taxon)]
            above = tuple(member.key for member in line)
            for depth, member in enumerate(line, 1):
                if member.key not in described:
                    lineages.setdefault(member.key, (member, above[depth:]))
    # The species of a genus share many of their names.
    wanted = sorted(lineages.values(), key=lambda lineage: lineage[0].name)
    tasks = [wanted[at : at + _TAXA_A_TASK] for at in range(0, len(wanted), _TAXA_A_TASK)]
    start = partial(workers.start, _describe, settings, iris, withheld)
    started = [(task, start(task)) for task in tasks] if len(tasks) > 1 else []

    @cache
    def collect() -> dict[Lineage, bytes]:
        descriptions: dict[Lineage, bytes] = {}
        for task, wait in started:
            with suppress(WorkerLostError):
                descriptions.update(zip(task, wait(), strict=True))
        workers.stop()
        return descriptions

    return collect


def _describe(
    settings: Settings, iris: Iris, withheld: Collection[str], lineages: Sequence[Lineage]
) -> list[bytes]:
    pipeline = load_pipeline(settings)
    emitter = TaxonEmitter(pipeline.backbone, iris, withheld, pipeline.linker)
    return [pack(emitter.describe(*lineage).encoded()) for lineage in lineages]
