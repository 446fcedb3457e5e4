"""Score the folk names on labelled books that their forests have not seen.

    python -m benchmarks folk-names --data DATA [--labels labels] [--errors]

The books are dealt into five folds, and each is scored by forests that were trained on the others.
The recognizer and the linker are the shipped ones, which know these books, so this measures only
what is decided about the names that they find and link surely.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from random import Random

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.extract.folk_names import Forests, with_folk_names
from kgbot.extract.speakers import UNKNOWN, language_of_people
from kgbot.recognize.plants import PlantRecognizer
from kgbot.records import FOLK_NAME_SCORE
from kgbot.training.corpora.documents import HALVED_BOOKS, halves
from kgbot.training.corpora.held_out import held_out
from kgbot.training.examples import pieces, tagged, worded
from kgbot.training.folk_names import (
    Case,
    folk_name_cases,
    is_its_region,
    plain_language,
    trained,
    true_language,
)
from kgbot.training.material import SETTINGS
from kgbot.training.passages import Books, read_passages

FOLDS = 5


def verdicts(case: Case, forests: Forests, backbone: Backbone) -> Iterator[tuple[str, bool, str]]:
    """For one book's surely linked names: each question, whether its answer is right, and where."""
    [analysis] = with_folk_names([case.wording], [case.analysis], backbone, forests)
    records = {record.subject.start: record for record, _ in analysis.linked_folk_names()}
    text = case.wording.tokens.text
    for row, name in case.truth.items():
        mention = analysis.mentions[case.naming.rows[row]]
        if mention.link.score < FOLK_NAME_SCORE:
            continue
        record = records.get(mention.start)
        before, after = text[max(mention.start - 90, 0) : mention.start], text[mention.end :][:50]
        where = f"{before}[{mention.text}|{mention.foreign}|{record and record.region}]{after}"
        where = " ".join(where.split())
        language = plain_language(mention.name_language)
        if name and name.given:
            yield "given names found", bool(record), where
        if name and name.language and true_language(name) != mention.label.partition("_")[0]:
            yield "foreign names not in the sentence's language", bool(mention.foreign), where
            yield "foreign names in their language", language == true_language(name), where
        elif name and true_language(name) == mention.label.partition("_")[0]:
            yield "other names in the sentence's language", not mention.foreign, where
        if record:
            yield "records that are given names", bool(name and name.given), where
        if record and name and language != UNKNOWN:
            yield "records' languages right", language == true_language(name), where
        if record and name and record.region:
            speaks = plain_language(language_of_people(record.region) or "") == true_language(name)
            yield "records' regions right", speaks or is_its_region(name, record.region), where
        if record and name and name.region and not name.region.endswith("."):
            yield "records' regions found", bool(record.region), where


def report(cases: Sequence[Case], backbone: Backbone, errors: bool) -> None:
    books = [case for case in cases if case.weight == 1]
    books.sort(key=lambda case: -sum(bool(n and n.given) for n in case.truth.values()))
    right, asked = Counter[str](), Counter[str]()
    for fold in range(FOLDS):
        unseen = {case.book for case in books[fold::FOLDS]}
        others = [case for case in cases if case.book not in unseen]
        forests = trained(others, SETTINGS["forests"]["folk_names"])
        for case in books[fold::FOLDS]:
            for question, is_right, where in verdicts(case, forests, backbone):
                right[question] += is_right
                asked[question] += 1
                if errors and not is_right:
                    print(f"{question}\t{Path(case.book).stem[:16]}\t{where}")
    for question, count in sorted(asked.items()):
        print(f"{question:48} {right[question]:5} of {count:5}  {right[question] / count:.1%}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora and books")
    parser.add_argument("--labels", type=Path, default=Path("labels"), help="labelled passages")
    parser.add_argument("--errors", action="store_true", help="print each error")
    arguments = parser.parse_args()
    backbone, books, guard = open_backbone(), Books(arguments.data), held_out(arguments.data)
    recognizer, random, texts = PlantRecognizer(backbone), Random(1), []
    for book, passages in groupby(read_passages(arguments.labels), attrgetter("book")):
        own = [passage.without(guard.spans(books.text(passage))) for passage in passages]
        text = books.document(own[0]).text
        whole = tagged(halves(text)[0] if book in HALVED_BOOKS else text, own, recognizer)
        texts += [worded(each, recognizer) for each in (whole, *pieces(whole, recognizer, random))]
    report(folk_name_cases(texts, backbone, guard), backbone, arguments.errors)
