"""What the corpora are made from: the data folder, NCBI's taxonomy and the backbone."""

from functools import cached_property
from pathlib import Path

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.text.tokens import Tokens
from kgbot.training.corpora.ncbi import Taxonomy
from kgbot.training.distant.annotator import Annotator
from kgbot.training.sentences import Mark


class Sources:
    def __init__(self, data: Path, ncbi: Path) -> None:
        self.data = data
        self._ncbi = ncbi
        self._annotators: dict[bool, Annotator] = {}

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(self._ncbi)

    @cached_property
    def backbone(self) -> Backbone:
        return open_backbone()

    def distant_marks(self, tokens: Tokens, language: str, botanical: bool = True) -> list[Mark]:
        """The gazetteers' partial annotation of a text."""
        if botanical not in self._annotators:
            self._annotators[botanical] = Annotator(
                self.backbone, partial=True, botanical=botanical
            )
        return self._annotators[botanical].marks(tokens, language)

    def foreign_only(self, genus: str) -> bool:
        return self.backbone.foreign(genus) and not self.backbone.is_scientific(genus)
