"""The examples from which the forests learn to weigh names, find headings and choose taxa.

Each book is tagged whole, by a network that has not seen it. So that the forests also suit short
texts, some passages and sentences are tagged again by themselves.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.precedence import RECALLED
from kgbot.inference import Columns, Forest
from kgbot.linking.candidates import Candidates
from kgbot.linking.derivation import in_usual_order
from kgbot.linking.evidence import link_evidence
from kgbot.linking.linker import Linker
from kgbot.linking.readings import OLD_LATIN
from kgbot.linking.rivals import second_look
from kgbot.linking.setting import find_setting
from kgbot.linking.taxa import GENUS
from kgbot.linking.texts import read_text
from kgbot.linking.usage import HOMES, BookSense, BookUsage, Renown
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import vernacular_key
from kgbot.recognize.features import EVERYDAY, PHRASE, VERNACULAR
from kgbot.recognize.plants import PlantRecognizer, Proposal
from kgbot.records import Document, Section, Span
from kgbot.structure.headings import NAME_OPENS_LINE, NAME_REACH, possible_headings
from kgbot.structure.sections import find_sections
from kgbot.structure.treatments import find_treatments
from kgbot.structure.wording import Wording
from kgbot.text.folding import clean
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import Tokens, tokenize
from kgbot.training.forests import Examples, examples_of
from kgbot.training.passage_scores import Accepted, overlapping, verdict
from kgbot.training.passages import LabelledName, Passage
from kgbot.training.sentences import Sentence
from kgbot.training.spacing import marked_text
from kgbot.training.written.layouts import Library
from kgbot.training.written.pages import WRITTEN

# An optional name teaches less than a demanded one, and so does a passage out of its book.
_OPTIONAL, _ALONE, _DISGUISED = 0.25, 0.4, 0.4
# What a real book means by a name counts as much as so many written pages.
_PAGES_A_BOOK = 3
_SHORTEST_LIST = 5
_NAMES_A_BOOK = 400


class Text(NamedTuple):
    """A book or a piece of one, as a network has tagged it. The passages' offsets count in it."""

    book: str
    tokens: Tokens
    languages: Sequence[str]
    proposal: Proposal
    passages: Sequence[Passage]
    sections: Sequence[Section]
    weight: float = 1.0
    is_piece: bool = False

    def labelled(self, spans: Sequence[Span]) -> Iterator[tuple[int, Passage]]:
        """The number of each of these spans that starts in a passage, with that passage."""
        starts = [span.start for span in spans]
        for passage in self.passages:
            for at in range(bisect_left(starts, passage.start), bisect_left(starts, passage.end)):
                yield at, passage


def tagged(
    text: str, passages: Sequence[Passage], recognizer: PlantRecognizer, weight: float = 1
) -> Text:
    tokens = tokenize(text)
    languages = sentence_languages(tokens)
    proposal = recognizer.propose(tokens, [languages])
    return Text(
        passages[0].book,
        tokens,
        languages,
        proposal,
        passages,
        find_sections(Document("", text)),
        weight,
    )


def pieces(book: Text, recognizer: PlantRecognizer, random: Random) -> Iterator[Text]:
    """Every third passage by itself, and of each of the others a sentence or two."""
    proposed = book.tokens.starts[[span.first for span in book.proposal.spans]].tolist()
    for passage in book.passages:
        span: Span = passage
        if random.random() > 1 / 3:
            tokens = book.tokens
            cuts = tokens.starts[tokens.sentences[:-1]]
            cuts = cuts[(cuts >= passage.start) & (cuts < passage.end)].tolist()
            runs = [(a, b) for step in (1, 2) for a, b in zip(cuts, cuts[step:], strict=False)]
            # Where the network proposes something, be it a name or not.
            runs = [(a, b) for a, b in runs if bisect_left(proposed, a) < bisect_left(proposed, b)]
            span = Span(*random.choice(runs)) if runs else passage
        moved: dict[str, Any] = {
            field: tuple(
                replace(item, start=item.start - span.start, end=item.end - span.start)
                for item in getattr(passage, field)
                if span.start <= item.start < span.end
            )
            for field in ("names", "headings")
        }
        alone = replace(passage, start=0, end=span.end - span.start, **moved)
        text = book.tokens.text[span.start : span.end]
        if text.strip() and text != book.tokens.text:
            yield tagged(text, [alone], recognizer, book.weight * _ALONE)._replace(is_piece=True)


def sentences_alone(
    sentences: Iterable[Sentence], recognizer: PlantRecognizer, weight: float = _ALONE
) -> Iterator[Text]:
    """The sentences of a corpus that has no taxa, each as a text of its own."""
    for text, marks in map(marked_text, sentences):
        names = (LabelledName(a, b, label or "", optional=not label) for a, b, label in marks)
        yield tagged(text, [Passage(0, len(text), "", names=tuple(names))], recognizer, weight)


def name_examples(text: Text, recognizer: PlantRecognizer) -> Examples | None:
    """Is a proposal a name? One that has only its bounds wrong is better than none."""
    found, evidence = recognizer.weighed(
        text.tokens, [text.tokens], [text.languages], text.proposal
    )
    if not (names := found[0].names):
        return None
    spans = [text.tokens.span(name.first, name.stop) for name in names]
    answers: list[bool | None] = [None] * len(names)
    weights = np.full(len(names), text.weight)
    for at, passage in text.labelled(spans):
        labelled = overlapping(passage, spans[at])
        answers[at] = labelled is not None
        if labelled and labelled.optional:
            # Pepper in a recipe is reported, but not a product's compound or a cultivar.
            listed = text.proposal.bits[names[at].first] & (EVERYDAY | PHRASE | VERNACULAR)
            answers[at] = bool(listed or names[at].genus) if labelled.taxon else None
            weights[at] *= _OPTIONAL
        elif labelled and (labelled.start, labelled.end) != (spans[at].start, spans[at].end):
            weights[at] *= 0.5
            answers[at] = names[at].confidence >= 0.3
    return examples_of(evidence, answers, weights)


def worded(text: Text, recognizer: PlantRecognizer) -> tuple[Text, Wording]:
    mentions = recognizer.settle(text.tokens, text.languages, text.proposal)
    return text, Wording(text.tokens, mentions, text.sections)


def heading_examples(text: Text, wording: Wording) -> tuple[Examples, Examples]:
    """Does a line open an entry? Is it a heading of another kind?"""
    lines, evidence = possible_headings(wording, find_treatments(wording))
    tokens = text.tokens
    starts = tokens.starts[lines.firsts]
    kinds: list[int | None] = [None] * len(starts)
    weights = np.full(len(starts), float(text.weight))
    is_item = np.asarray(evidence["to_name"]) < NAME_OPENS_LINE
    # A heading's number may have a line of its own, above the one that opens the entry.
    is_number = (evidence["extent"] <= evidence["to_name"]) & (evidence["extent"] < NAME_OPENS_LINE)
    for passage in text.passages:
        first, stop = starts.searchsorted([passage.start, passage.end]).tolist()
        if passage.section != "body":
            continue
        kinds[first:stop] = [0] * (stop - first)
        for heading in passage.headings:
            token = tokens.ends.searchsorted(heading.start, "right")
            line = lines.firsts.searchsorted(token, "right").item() - 1
            if line < 0 or token - lines.firsts[line] >= NAME_REACH:
                continue
            is_entry = heading.taxon or (passage.drawn and overlapping(passage, heading))
            kinds[line] = 1 if is_entry else 2
            if is_entry and is_number[line] and line + 1 < len(kinds):
                kinds[line : line + 2] = 2, 1
        # The readers of real books marked the items of some lists, and passed over others.
        items = [at for at in range(first, stop) if is_item[at] and not kinds[at]]
        if passage.drawn and passage.drawn != WRITTEN and len(items) >= _SHORTEST_LIST:
            for at in items:
                kinds[at] = None
        weights[first:stop] /= max(kinds[first:stop].count(1) / _SHORTEST_LIST, 1) ** 0.5
    opens, closes = ([None if k is None else k == kind for k in kinds] for kind in (1, 2))
    return examples_of(evidence, opens, weights), examples_of(evidence, closes, weights)


class LinkCase(NamedTuple):
    """The candidates of one text, with each row's `verdict` (None where unknown) and weight."""

    candidates: Candidates
    evidence: Columns
    verdicts: Sequence[str | None]
    weights: NDArray[np.float64]

    def first_examples(self) -> Examples:
        return examples_of(
            self.evidence,
            [None if v is None else v == "right" for v in self.verdicts],
            self.weights,
        )

    def second_examples(self, first: Forest) -> tuple[Examples, Examples]:
        """Is a candidate right? Is a genus at least not wrong?"""
        chances = first.probabilities(self.evidence, len(self.verdicts))
        rows, columns = second_look(self.candidates, self.evidence, chances)
        verdicts = [self.verdicts[row] for row in rows.tolist()]
        genera = (np.asarray(columns["level"]) == GENUS).tolist()
        right = [None if v is None else v == "right" for v in verdicts]
        true = [
            v != "wrong" if v and genus else None for v, genus in zip(verdicts, genera, strict=True)
        ]
        return examples_of(columns, right, self.weights[rows]), examples_of(
            columns, true, self.weights[rows]
        )


def link_case(
    text: Text, wording: Wording, linker: Linker, headings: Sequence[Forest], accepted: Accepted
) -> LinkCase | None:
    """Every taxon is wrong for a mention that is no name."""
    if not (mentions := wording.mentions):
        return None
    candidates = linker.doubts([read_text(wording, headings=headings)]).candidates
    if not len(candidates.mention):
        return None
    labels = {at: overlapping(passage, mentions[at]) for at, passage in text.labelled(mentions)}
    labels = {at: name for at, name in labels.items() if not name or name.taxon}
    # The hundredth "Zimmet" of a book says little more than the first.
    repeats = Counter(mentions[at].name.lower() for at in labels)
    # Nor should the habits of a book that is dense with names outweigh the other books.
    weight = text.weight * min(1, (_NAMES_A_BOOK / max(len(repeats), 1)) ** 0.5)
    verdicts: list[str | None] = [None] * len(candidates.mention)
    weights = np.full(len(verdicts), float(weight))
    for row in np.flatnonzero(np.isin(candidates.mention, list(labels))).tolist():
        at, taxon = candidates.mention.item(row), candidates.taxa.all[candidates.taxon[row]]
        assert taxon is not None
        verdicts[row] = verdict(taxon.name, name := labels[at], accepted)
        weights[row] *= repeats[mentions[at].name.lower()] ** -0.25
        weights[row] *= 2 * _OPTIONAL if name and name.optional else 1
    return LinkCase(candidates, link_evidence(candidates), verdicts, weights)


def disguised(
    text: Text, wording: Wording, libraries: Mapping[str, Library], random: Random
) -> tuple[Text, Wording]:
    """The text with other names in place of some, so that the forest learns to read the context.

    The tables know most names of the training books, and fewer of any other book's. So some names
    become unknown ones. Some that the text itself defines become names of other plants.
    """
    defined = {
        clean(text.tokens.text[name.start : name.end]).lower(): name.taxon[0]
        for passage in text.passages
        for name in passage.names
        if name.taxon
        and (
            name.given or any(0 <= name.start - heading.start < 60 for heading in passage.headings)
        )
    }
    scientific = {mention.name for mention in wording.mentions if mention.scientific}

    @cache
    def other(name: str, language: str) -> str | None:
        chance, library = random.random(), libraries.get(language)
        if name in defined and library and chance < 0.45:
            is_kin = chance < 0.25 and defined[name] in scientific and " " in defined[name]
            return random.choice(
                (is_kin and library.names_of_kin(defined[name])) or library.rare_names
            )
        return f"q{name[::-1]}q" if chance < (0.75 if name in defined else 0.15) else None

    mentions = [
        replace(mention, name=other(mention.name.lower(), mention.label[:2]) or mention.name)
        if mention.label.endswith("_species") and not mention.scientific
        else mention
        for mention in wording.mentions
    ]
    return text._replace(weight=text.weight * _DISGUISED), Wording(
        text.tokens, mentions, text.sections
    )


def book_usage(books: Sequence[Sequence[Text]], accepted: Accepted) -> BookUsage:
    """What each text means by each name. Books and files of pages are numbered in this order."""
    senses: dict[tuple[str, str], list[BookSense]] = defaultdict(list)
    spoken_of: dict[str, set[int]] = defaultdict(set)
    for number, book in ((number, text) for number, texts in enumerate(books) for text in texts):
        region = find_setting(book.tokens).region
        weight = 1 if book.passages[0].drawn == WRITTEN else _PAGES_A_BOOK
        meanings: dict[tuple[str, str], list[frozenset[str]]] = defaultdict(list)
        for name in (name for passage in book.passages for name in passage.names if name.taxon):
            printed = in_usual_order(clean(book.tokens.text[name.start : name.end]))
            language, taxa = name.label.partition("_")[0], accepted(name.taxon)
            for taxon in taxa:
                spoken_of[taxon].add(number)
            if not taxa or printed.endswith((".", "-")) or "." in printed[:4]:
                continue
            if language not in ("lat", OLD_LATIN):
                meanings[language, vernacular_key(printed, language)].append(taxa)
            elif " " not in printed or taxa != accepted((printed.capitalize(),)):
                meanings[OLD_LATIN, scientific_key(printed)].append(taxa)
        for key, found in meanings.items():
            counts = Counter(taxon for taxa in found for taxon in sorted(taxa))
            shares = {taxon: round(count / len(found), 2) for taxon, count in counts.items()}
            senses[key].append(BookSense(number, weight, region, shares))
    homes = {
        row["scientific"]: sum(HOMES[code] for code in row["home"].split())
        for row in read_rows(RECALLED)
    }
    renown = {
        name: Renown(homes.get(name, 0), tuple(sorted(spoken_of.get(name, ()))))
        for name in sorted(homes.keys() | spoken_of.keys())
    }
    return BookUsage.of(senses, renown)
