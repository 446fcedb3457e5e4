"""The stages in order: tokenize, recognize, pair, link, and the further ones that are asked for."""

import gc
import hashlib
import importlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice, pairwise, starmap
from pathlib import Path
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from kgbot import __version__
from kgbot.backbone.lookup import open_backbone
from kgbot.errors import UsageError
from kgbot.extract.pairs import find_pairs
from kgbot.linking.linker import Linker
from kgbot.parts import Part, batched, join, restore, split
from kgbot.recognize.plants import PlantRecognizer, Proposal
from kgbot.records import Analysis, Document, Record
from kgbot.shipped import source_digest
from kgbot.text.batch import Batch
from kgbot.text.tokens import Tokens

STAGES = ("people", "places", "traits")


class Settings(Record, frozen=True):
    """All that decides what a pipeline finds. `workspace` brings its checklists and places."""

    workspace: Path | None = None
    model: Path | None = None
    stages: tuple[str, ...] = ()
    online: bool = False


class Stage(Protocol):
    """An optional stage: the class `Stage` in `kgbot.extract.<name>.stage`."""

    @property
    def fingerprint(self) -> str: ...

    def run(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> Analysis: ...


class Pipeline:
    def __init__(self, settings: Settings) -> None:
        _grow_heap()
        self.backbone = open_backbone(settings.workspace)
        self.recognizer = PlantRecognizer(self.backbone, settings.model)
        self.linker = Linker(self.backbone, online=settings.online)
        self.stages: list[Stage] = [
            importlib.import_module(f"kgbot.extract.{name}.stage").Stage(settings.workspace)
            for name in parse_stages(settings.stages)
        ]

    @property
    def fingerprint(self) -> str:
        """Changes whenever the same text could be analysed differently."""
        parts = [self.backbone.fingerprint, self.recognizer.fingerprint, self.linker.fingerprint]
        parts += [stage.fingerprint for stage in self.stages]
        parts += [
            __version__,
            source_digest("text", "names", "backbone", "recognize", "structure", "extract"),
        ]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def analyse(self, document: Document) -> Analysis:
        return join(self.analyse_parts(split(document)))

    def analyse_all(self, documents: Sequence[Document]) -> list[Analysis]:
        parts = [list(split(document)) for document in documents]
        analyses = self.analyse_parts(chain.from_iterable(parts))
        return [join(islice(analyses, len(own))) for own in parts]

    def analyse_parts(self, parts: Iterable[Part]) -> Iterator[Analysis]:
        """Each as if it were alone, though short ones go through the networks together."""
        for batch in batched(parts, lambda part: len(part.text)):
            with _without_collections():
                analyses = self._analyse_together(batch)
            yield from analyses

    def _analyse_together(self, parts: Sequence[Part]) -> list[Analysis]:
        batch = Batch([part.readable() for part in parts])
        languages = batch.languages([part.language for part in parts])
        proposal = self.recognizer.propose(batch.tokens, list(chain.from_iterable(languages)))
        proposals = starmap(proposal.within, pairwise(batch.firsts.tolist()))
        return list(map(restore, map(self._settle, batch, languages, proposals), parts))

    def _settle(self, tokens: Tokens, languages: Sequence[str], proposal: Proposal) -> Analysis:
        analysis = Analysis()
        if mentions := self.recognizer.settle(tokens, languages, proposal):
            pairs = find_pairs(tokens.text, mentions)
            mentions = self.linker.link_mentions(tokens.text, mentions, pairs)
            analysis = Analysis(tuple(mentions), tuple(pairs))
        for stage in self.stages:
            analysis = stage.run(tokens, languages, analysis)
        return analysis


@contextmanager
def _without_collections() -> Iterator[None]:
    """The stages make hardly any cycles, and searching for them would take a tenth of the time."""
    if enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _grow_heap() -> None:
    """Spare a book's arrays most of their page faults, which cost a twentieth of tagging it.

    Once glibc has freed a block of nearly 32 MB, it takes such blocks from its heap and keeps twice
    as much there; numpy asks for huge pages for them. The memory is not touched, so it is not used.
    """
    np.empty(31 << 20, np.uint8)
    _ = np.empty(30 << 20, np.uint8), np.empty(30 << 20, np.uint8)


def parse_stages(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """Stage names as users give them ("places, people"), in the order in which they run."""
    given = names.split(",") if isinstance(names, str) else names or ()
    asked = {name.strip().lower() for name in given} - {""}
    if unknown := sorted(asked.difference(STAGES)):
        raise UsageError(f"There is no stage {unknown[0]!r}; choose from {', '.join(STAGES)}.")
    return tuple(name for name in STAGES if name in asked)


def load_pipeline(settings: Settings) -> Pipeline:
    """The process's pipeline for these settings, loaded anew once their files have changed."""
    settings = replace(
        settings,
        workspace=settings.workspace and settings.workspace.absolute(),
        model=settings.model and settings.model.absolute(),
    )
    return _load(settings, _file_stamps(settings))


@lru_cache(maxsize=4)
def _load(settings: Settings, _stamps: tuple[object, ...]) -> Pipeline:
    return Pipeline(settings)


def _file_stamps(settings: Settings) -> tuple[object, ...]:
    roots = [settings.model] if settings.model else []
    if settings.workspace:
        roots += [settings.workspace / "checklists", settings.workspace / "places"]
    paths = [path for root in roots for path in (root, *sorted(root.glob("*")))]
    return tuple((path, path.stat().st_mtime_ns) for path in paths if path.exists())
