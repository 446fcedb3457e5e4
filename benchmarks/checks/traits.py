"""Measures the stage `traits`.

    python -m benchmarks traits clauses [--held-out]     F1 against CharaParser's answer key
    python -m benchmarks traits clauses --errors         the misses, on the development clauses
    python -m benchmarks traits books                    yield, speed and what learning adds
    python -m benchmarks traits sample [--book sargent] [--seed 1] [--count 100]

The sample is for a reader who did not write the code: is each trait on the right taxon?
"""

import re
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from random import Random

from benchmarks.checks.trait_key import Clause, Pair, clauses, trait_pair
from benchmarks.data import data_folder
from kgbot.extract.traits.learning import learn
from kgbot.extract.traits.sentences import split_sentences
from kgbot.extract.traits.stage import find_traits, read_description
from kgbot.extract.traits.terms import Vocabulary
from kgbot.output.columns import one_line
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Analysis, Document, Span, Trait
from kgbot.training.texts import read_documents, readable_parts

_BOOKS = {
    "gray": "39423-gray-manual-of-botany.txt",
    "sargent": "46450-manual-trees-north-america.txt",
}
# The key's names for the characters that kgbot calls otherwise.
_KEY_NAMES = {
    "colour": ("coloration",),
    "length": ("size",),
    "height": ("size",),
    "width": ("size",),
    "diameter": ("size",),
    "thickness": ("size",),
    "duration": ("life_style",),
    "life form": ("life_style",),
    "surface": ("relief",),
    "position": ("insertion",),
}
# The key's text is tokenised, and part of it has two spaces where a dash or a × was lost.
_AS_PRINTED = (
    (r"(?<=\d) \. (?=\d)", "."),
    (r"(\d  [\d.]+(?: \(  [\d.]+ \))?(?: [cm]m)?)  (?=[\d(])", r"\1 × "),
    (r"(?<=\d)  (?=\d)", "–"),
    (r"\(  (?=\d)", "(–"),
    (r"\s+", " "),
    (r" ?([–_-]) ?", r"\1"),
    (r"(?<=[(\[]) | (?=[)\],;.+])", ""),
    (r"_", "-"),
    (r"and / or", "and/or"),
)


def as_printed(text: str) -> str:
    for pattern, replacement in _AS_PRINTED:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def parse(key: Sequence[Clause], learning: bool) -> list[dict[Pair, str]]:
    """Each clause is read alone. Terms are learnt from the text of all, without the answers."""
    vocabulary = Vocabulary(old_signs=False)
    texts = [as_printed(clause.text) for clause in key]
    split = [list(split_sentences(text, 0, len(text), vocabulary)) for text in texts]
    if learning:
        learn((c.phrases for sentences in split for s in sentences for c in s.clauses), vocabulary)
    read = (read_description(Span(0, 0), sentences, vocabulary) for sentences in split)
    return [{trait_pair(trait): trait.character for trait in traits} for traits in read]


def score_clauses(arguments: Namespace) -> None:
    key = clauses(arguments.held_out)
    print(f"{len(key)} clauses, {sum(len(clause.characters) for clause in key)} pairs")
    for learning in (False, True):
        counts: Counter[str] = Counter()
        for clause, found in zip(key, parse(key, learning), strict=True):
            expected = clause.characters
            right = found.keys() & expected.keys()
            counts.update(right=len(right), found=len(found), expected=len(expected))
            counts["named"] += sum(_same_name(found[pair], expected[pair]) for pair in right)
            if arguments.errors and learning and found.keys() != expected.keys():
                print(as_printed(clause.text))
                print(f"    missed {sorted(expected.keys() - right)}")
                print(f"    extra {sorted(found.keys() - right)}")
        print(
            f"{'with learnt terms' if learning else 'glossary alone':18}"
            f" precision {counts['right'] / counts['found']:.1%}"
            f"  recall {counts['right'] / counts['expected']:.1%}"
            f"  F1 {2 * counts['right'] / (counts['found'] + counts['expected']):.1%}"
            f"  character named alike {counts['named'] / counts['right']:.1%}"
        )


def _same_name(ours: str, theirs: str) -> bool:
    return any(name in theirs for name in (ours, *_KEY_NAMES.get(ours, ())))


def tagged(book: str) -> tuple[str, Analysis]:
    path = data_folder() / "documents" / "botany-en" / _BOOKS[book]
    text = "".join(readable_parts(next(iter(read_documents([path])))))
    return text, load_pipeline(Settings()).analyse(Document(book, text))


def measure_books(arguments: Namespace) -> None:
    for book in _BOOKS:
        text, analysis = tagged(book)
        started = time.process_time()
        traits = list(find_traits(text, analysis.mentions, analysis.entries))
        speed = len(text.encode()) / 1000 / (time.process_time() - started)
        unlearnt = sum(
            1 for _ in find_traits(text, analysis.mentions, analysis.entries, learning=False)
        )
        print(
            f"{book}: {len(traits):,} traits ({unlearnt:,} with the glossary alone) in"
            f" {len({trait.subject for trait in traits}):,} descriptions,"
            f" {speed:.0f} kB a CPU second"
        )


def print_sample(arguments: Namespace) -> None:
    text, analysis = tagged(arguments.book)
    traits, subjects = (
        list(find_traits(text, analysis.mentions, analysis.entries)),
        {m.start: m for m in analysis.mentions},
    )
    print(f"# {arguments.book}: {len(traits)} traits found, seed {arguments.seed}")
    print("# The text runs without a gap from before the ⟦heading⟧ to after the ⟪clause⟫.\n")
    for number, trait in enumerate(Random(arguments.seed).sample(traits, arguments.count), 1):
        subject = subjects[trait.subject.start]
        context = (
            f"{text[max(subject.start - 60, 0) : subject.start]}⟦{subject.text}⟧"
            f"{text[subject.end : trait.start]}⟪{text[trait.start : trait.end]}⟫"
            f"{text[trait.end : trait.end + 60]}"
        )
        print(f"{number}. {one_line(subject.text)} = {subject.accepted_name or 'unlinked'}")
        print(f"    {wording(trait)}\n    {one_line(context)}\n")


def wording(trait: Trait) -> str:
    structure = f"{trait.structure} of {trait.part_of}" if trait.part_of else trait.structure
    value = " ".join(filter(None, ["not" * trait.negated, trait.modifier, trait.value]))
    size = f" [{trait.minimum} to {trait.maximum} mm]" if trait.unit else ""
    return f"{structure} | {trait.character} | {value}{size}"


def main() -> None:
    commands = {"clauses": score_clauses, "books": measure_books, "sample": print_sample}
    parser = ArgumentParser(description="Measure the stage traits.")
    parser.add_argument("command", choices=commands)
    split = parser.add_mutually_exclusive_group()
    split.add_argument("--held-out", action="store_true", help="the third that is only reported")
    split.add_argument("--errors", action="store_true")
    parser.add_argument("--book", choices=_BOOKS, default="gray")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    commands[arguments.command](arguments)
