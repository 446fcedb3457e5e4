"""A text as the stage reads it: its clauses, and its plant mentions among them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kgbot.extract.uses.spelling import LANGUAGES
from kgbot.records import Analysis
from kgbot.structure.wording import Kind, Wording
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices, initials_of, looked_up, numbered

_SHORTEST_CLAUSE, _LONGEST_TITLE = 5, 16


class Clauses:
    """Clause `i` takes the tokens from `bounds[i]` to `bounds[i + 1]`.

    It is a sentence, or a part of one between semicolons or colons. `sentences` has each
    sentence's first token, and `plants` has each mention's place in `plant_names`.
    The text must have a mention.
    """

    def __init__(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> None:
        self.tokens, self.analysis, self._languages = tokens, analysis, languages
        self.wording = wording = Wording(tokens, analysis.mentions)
        self.taxa = [mention.link.taxon for mention in analysis.mentions]
        pairs = zip(self.taxa, analysis.mentions, strict=True)
        self.plants, self.plant_names = numbered([t.name if t else m.name for t, m in pairs])
        self.genera = numbered([name.partition(" ")[0] for name in self.plant_names])[0][
            self.plants
        ]
        kinds = wording.kinds
        # Dictionaries part their sentences with dashes.
        initials = initials_of(tokens.forms)
        is_dash = np.isin(initials, list("-–—"))[tokens.types]
        dashed = is_dash[1:-1] & np.isin(kinds[:-2], (Kind.STOP, Kind.QUOTE))
        dashed &= np.isin(kinds[2:], (Kind.CAPITALISED, Kind.ARTICLE, Kind.INITIAL, Kind.FILLER))
        self.sentences = np.union1d(tokens.sentences, np.flatnonzero(dashed) + 2)
        is_semicolon = (initials == ";")[tokens.types]
        self.is_capital = is_capital = np.strings.isupper(initials)[tokens.types]
        # A colon or "&c." before a capital begins what is a sentence in all but name.
        is_c = np.append(False, looked_up({"c": 1}, tokens.forms)[tokens.types][:-1] > 0)
        is_pause = (kinds == Kind.COLON) | ((kinds == Kind.STOP) & is_c)
        cuts = np.flatnonzero(is_semicolon[:-1] | (is_pause[:-1] & is_capital[1:])) + 1
        cuts = np.setdiff1d(cuts, self.sentences)
        every = np.union1d(self.sentences, cuts)
        at = every.searchsorted(cuts)
        room = np.minimum(cuts - every[at - 1], every[at + 1] - cuts)
        self.bounds = np.union1d(self.sentences, cuts[room >= _SHORTEST_CLAUSE])
        self.paragraphs = np.union1d(np.flatnonzero(tokens.gaps == Gap.PARAGRAPH), [0])

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def clause_of(self, tokens: Indices) -> Indices:
        return self.bounds.searchsorted(tokens, "right") - 1

    def sentence_of(self, tokens: Indices) -> Indices:
        return self.sentences.searchsorted(tokens, "right") - 1

    def paragraph_of(self, tokens: Indices) -> Indices:
        return self.paragraphs.searchsorted(tokens, "right") - 1

    @cached_property
    def languages(self) -> Indices:
        """Each token's place in `LANGUAGES`, or -1 throughout a text in another language.

        A sentence in another language counts as in the text's, since most are only full of Latin.
        """
        numbers = looked_up({code: at for at, code in enumerate(LANGUAGES, 1)}, self._languages)
        lengths = np.diff(self.tokens.sentences)
        usual = np.bincount(numbers, lengths).argmax()
        return np.repeat(np.where(numbers * usual > 0, numbers, usual) - 1, lengths)

    @cached_property
    def entry_names(self) -> Indices:
        """For each token, the number of the mention that heads its innermost entry, or -1."""
        names, entries = np.full(len(self.tokens), -1), self.analysis.entries
        spans = self.tokens.starts.searchsorted([(e.start, e.end) for e in entries]).tolist()
        heads = self.wording.starts.searchsorted([entry.name.start for entry in entries]).tolist()
        for (first, stop), name in zip(spans, heads, strict=True):
            names[first:stop] = name
        return names

    @cached_property
    def titles(self) -> Indices:
        """The first tokens of the paragraphs that are short enough to be a title."""
        lengths = np.diff(self.paragraphs, append=len(self.tokens))
        return np.asarray(self.paragraphs[lengths <= _LONGEST_TITLE])

    @cached_property
    def title_names(self) -> Indices:
        """The mentions in titles. These head more than entries: "Syrup of Horehound" is one."""
        paragraphs = self.paragraphs[self.paragraph_of(self.wording.firsts)]
        return np.flatnonzero(np.isin(paragraphs, self.titles))

    def title_name_before(self, tokens: Indices) -> Indices:
        """For each token, the last of the `title_names` before it, or -1."""
        places = self.wording.firsts[self.title_names].searchsorted(tokens)
        return np.asarray(np.append(-1, self.title_names)[places])

    @cached_property
    def mention_at(self) -> Indices:
        """For each token, the number of the mention that it is in, or -1."""
        firsts, found = self.wording.firsts, np.full(len(self.tokens), -1)
        lengths = self.wording.stops - firsts
        inside = np.arange(lengths.sum()) + np.repeat(firsts + lengths - lengths.cumsum(), lengths)
        found[inside] = np.repeat(np.arange(len(firsts)), lengths)
        return found
