"""The stages in order: tokenize, recognize, find entries and pairs, link, and the optional ones."""

import hashlib
import importlib
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from kgbot import __version__
from kgbot.backbone.installed import ChosenDocuments
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import load_precedence
from kgbot.errors import UsageError
from kgbot.extract import folk_names
from kgbot.linking.linker import Linker
from kgbot.linking.texts import read_text
from kgbot.memory import collector_paused, grow_heap
from kgbot.parts import Part, batched, join, restore, split
from kgbot.recognize.plants import PlantRecognizer
from kgbot.records import Analysis, Document, Record
from kgbot.shipped import file_fingerprint, source_digest
from kgbot.structure.entries import ENTRY_FOREST, OTHER_FOREST
from kgbot.structure.wording import Wording
from kgbot.text.batch import Batch
from kgbot.text.tokens import Tokens

STAGES = ("people", "places", "traits", "uses")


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
        grow_heap()
        self._settings, self._chosen = settings, ChosenDocuments(settings.workspace)
        self._load_names(without := frozenset[str]())
        self._variants = {without: self}
        self.stages: list[Stage] = [
            importlib.import_module(f"kgbot.extract.{name}.stage").Stage(settings.workspace)
            for name in parse_stages(settings.stages)
        ]

    def _load_names(self, without: frozenset[str]) -> None:
        self.backbone = Backbone(load_precedence(self._settings.workspace, without=without))
        self.recognizer = PlantRecognizer(self.backbone, self._settings.model)
        self.linker = Linker(self.backbone, online=self._settings.online)
        self.__dict__.pop("fingerprint", None)

    def for_document(self, key: str | None) -> "Pipeline":
        """The same pipeline without the name tables that hold only for other documents."""
        if (without := self._chosen.left_out(key)) not in self._variants:
            variant = copy(self)
            variant._load_names(without)
            self._variants[without] = variant
        return self._variants[without]

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the same text could be analysed differently."""
        parts = [self.backbone.fingerprint, self.recognizer.fingerprint, self.linker.fingerprint]
        parts += [stage.fingerprint for stage in self.stages]
        parts += [
            __version__,
            source_digest("text", "names", "backbone", "recognize", "structure", "extract"),
        ]
        parts += map(file_fingerprint, (ENTRY_FOREST, OTHER_FOREST, *folk_names.FOREST_FILES))
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def fingerprint_for(self, key: str) -> str:
        """Changes whenever the text of this document could be analysed differently."""
        return self.for_document(key).fingerprint

    def analyse(self, document: Document) -> Analysis:
        return join(self.analyse_parts(split(document)))

    def analyse_all(self, documents: Sequence[Document]) -> list[Analysis]:
        parts = [list(split(document)) for document in documents]
        analyses = self.analyse_parts(chain.from_iterable(parts))
        return [join(islice(analyses, len(own))) for own in parts]

    def analyse_parts(self, parts: Iterable[Part]) -> Iterator[Analysis]:
        """Each as if it were alone, though short ones go through the models together."""
        for pipeline, own in groupby(parts, lambda part: self.for_document(part.key)):
            yield from pipeline._analyse_together(own)

    def _analyse_together(self, parts: Iterable[Part]) -> Iterator[Analysis]:
        for together in batched(parts, lambda part: len(part.text)):
            with collector_paused():
                analyses = self._analyse(together)
            yield from analyses

    def _analyse(self, parts: Sequence[Part]) -> list[Analysis]:
        batch = Batch([part.readable() for part in parts])
        tokens, languages = list(batch), batch.languages([part.language for part in parts])
        proposal = self.recognizer.propose(batch.tokens, languages)
        found = self.recognizer.settle_all(batch.tokens, tokens, languages, proposal)
        texts = {
            at: read_text(Wording(tokens[at], mentions, part.sections), part)
            for at, (part, mentions) in enumerate(zip(parts, found, strict=True))
            if mentions
        }
        analyses = [Analysis()] * len(parts)
        linked = self.linker.link_texts(list(texts.values()))
        wordings = [text.wording for text in texts.values()]
        linked = folk_names.with_folk_names(wordings, linked, self.backbone)
        for at, analysis in zip(texts, linked, strict=True):
            analyses[at] = analysis
        for stage in self.stages:
            analyses = list(map(stage.run, tokens, languages, analyses))
        return list(map(restore, analyses, parts))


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
