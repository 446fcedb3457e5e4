"""Distil word vectors into the lexicon: a linear classifier labels each capitalised word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from kgbot.backbone.gazetteers.ncbi_authors import read_citations
from kgbot.extract.entities.lexicon import LANGUAGES, SURE, WordClass, write_lexicon
from kgbot.extract.people.authorities import authorities
from kgbot.extract.places.defaults import default_listing, landmark_names
from kgbot.text.wordlists import word_lists
from kgbot.training.entities.gold import LANGUAGES as PUBLISHED
from kgbot.training.entities.network import Corpus
from kgbot.training.sentences import OUTSIDE, entities

_WORDS = {"de": 330_000, "en": 200_000, "fr": 60_000, "it": 40_000}
_LOWER_CASE_WORDS = 40_000
_PROLIFIC_AUTHORS = 4000
_IS_CITED = re.compile(r"[(.]|\d{4}").search
_SURNAME = re.compile(r"(?<=[ .(])[A-Z][a-z]{2,}(?=,? \(?\d{4}|\)| &| et | ex | and |,|$)")
_LEVELS = (0.12, 0.4, 0.8)
# Towns in these countries mostly bear people's names.
_NAMED_AFTER_PEOPLE = frozenset({"US", "GB", "AU", "CA", "NZ"})

Vectors = NDArray[np.float32]


def build_lexicon(
    pipelines: dict[str, Path], corpora: Sequence[Corpus], emboss: Path, path: Path
) -> None:
    """`pipelines` are the folders of spaCy pipelines with word vectors, by language.

    `emboss` is the unpacked package with NCBI's names and their authors.
    French and Italian words that the lexicon would lack are listed as if they were English.
    """
    codes: dict[str, list[int]] = defaultdict(lambda: [0] * len(LANGUAGES))
    towns = [
        entry.name
        for entry, _ in default_listing()
        if entry.kind == "settlement"
        if entry.renown > (4000 if entry.country in ("DE", "AT", "CH") else 150_000)
        if entry.country not in _NAMED_AFTER_PEOPLE
    ]
    authors = _authors(emboss)
    prolific = [name for name, count in authors.most_common(_PROLIFIC_AUTHORS)]
    for language in _WORDS:
        column = LANGUAGES.index(language if language in LANGUAGES else "en")
        words, vectors, everyday, lower = _capitalised(pipelines[language], _WORDS[language])
        own = [corpus for corpus in corpora if corpus.language == language]
        seeds = _seeds(own, towns, prolific, everyday)
        levels = np.digitize(_classify(words, vectors, seeds), _LEVELS)
        plainly_common = {*everyday, *word_lists(__package__, "seeds")["common"]}
        for row, word in enumerate(words):
            if word in plainly_common:
                levels[row] = np.minimum(levels[row], 1)
                levels[row, WordClass.COMMON] = SURE
        for word, code in zip(words, (levels << 2 * np.arange(4)).sum(axis=1), strict=True):
            if language in LANGUAGES or word not in codes:
                codes[word][column] = int(code)
        for word in lower:
            if language in LANGUAGES or word not in codes:
                codes[word][column] = SURE << 2 * WordClass.COMMON
    write_lexicon(codes, authors, path)


def _authors(emboss: Path) -> Counter[str]:
    """The surnames that are written out in the citations of species, with how often."""
    citations = (each for own in read_citations(emboss, {}).values() for each in own)
    return Counter(name for each in citations if _IS_CITED(each) for name in _SURNAME.findall(each))


def _capitalised(pipeline: Path, limit: int) -> tuple[list[str], Vectors, list[str], list[str]]:
    """The commonest capitalised words, their vectors, and those far commoner in lower case.

    Last come the capitalised forms of common words that have a vector only in lower case.
    """
    from spacy.vocab import Vocab

    vocabulary = Vocab().from_disk(next(pipeline.rglob("vocab")))
    table = vocabulary.vectors
    rows = {vocabulary.strings[key]: row for key, row in table.key2row.items()}
    words = sorted(
        (w for w in rows if len(w) > 1 and w.isalpha() and w[0].isupper() and not w.isupper()),
        key=rows.__getitem__,
    )[:limit]
    everyday = [w for w in words if rows.get(w.lower(), len(rows)) * 2 < rows[w]]
    commonest = sorted(filter(str.islower, filter(str.isalpha, rows)), key=rows.__getitem__)
    lower = {word.capitalize() for word in commonest[:_LOWER_CASE_WORDS]}.difference(words)
    vectors = np.asarray(table.data[[rows[word] for word in words]])
    vectors = vectors - vectors.mean(axis=0)
    return words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), everyday, sorted(lower)


def _seeds(
    corpora: Sequence[Corpus], towns: list[str], authors: list[str], everyday: list[str]
) -> dict[str, Counter[int]]:
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    written = word_lists(__package__, "seeds")
    lists: list[tuple[Iterable[str], WordClass]] = [
        (written["given"], WordClass.GIVEN),
        ([*written["surnames"], *written["ancient"], *authors], WordClass.SURNAME),
        ([*towns, *landmark_names()], WordClass.PLACE),
        ([form for each in authorities().values() for form in each.forms], WordClass.SURNAME),
        (written["common"], WordClass.COMMON),
        (everyday[:20_000:4], WordClass.COMMON),
    ]
    for words, word_class in lists:
        for word in words:
            votes[word][word_class] += 2
    for source, language, _, sentences in corpora:
        # The English corpus leaves many names unmarked.
        is_complete = language == "de" or source not in PUBLISHED
        for words, tags in sentences:
            for start, end, label in entities(tags):
                if label == "place" and end == start + 1:
                    votes[words[start]][WordClass.PLACE] += 1
                elif label == "person" and end == start + 2:
                    votes[words[start]][WordClass.GIVEN] += 1
                    votes[words[start + 1]][WordClass.SURNAME] += 1
                elif label == "person" and end == start + 1:
                    votes[words[start]][WordClass.SURNAME] += 1
            for at in range(1, len(words)) if is_complete else ():
                if tags[at] == OUTSIDE and words[at - 1].islower():
                    votes[words[at]][WordClass.COMMON] += 1
    return votes


def _classify(words: list[str], vectors: Vectors, seeds: dict[str, Counter[int]]) -> Vectors:
    rows = [row for row, word in enumerate(words) if word in seeds]
    counts = torch.tensor([[seeds[words[row]][c] for c in WordClass] for row in rows]).float()
    targets, inputs = counts / counts.sum(1, keepdim=True), torch.from_numpy(vectors)
    examples, balance = inputs[rows], targets.mean(0) ** -0.5
    torch.manual_seed(0)
    layer = torch.nn.Linear(vectors.shape[1], len(WordClass))
    optimizer = torch.optim.Adam(layer.parameters(), lr=0.1, weight_decay=4e-5)
    for _ in range(300):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(layer(examples), targets, weight=balance)
        torch.autograd.backward(loss)
        optimizer.step()
    return np.asarray(layer(inputs).softmax(1).detach())
