from benchmarks.checks.recognition import Scoring, without_author
from kgbot.records import Mention, Span
from kgbot.training.evaluation import Score
from kgbot.training.sentences import Mark

TEXT = "Zitter-Pappel, Salix alba, Vulpes and strain K12."


def mention(name, label, confidence):
    start = TEXT.index(name)
    return Mention(
        start, start + len(name), name, name, label, confidence, "de", Span(0, len(TEXT))
    )


def test_raw_text_is_scored_to_the_character():
    wanted = [Mark(0, 13, "de_species"), Mark(15, 25, "lat_species"), Mark(45, 48, None)]
    found = [
        mention("Pappel", "de_species", 0.6),
        mention("Salix alba", "de_species", 0.7),
        mention("Vulpes", "lat_genus", 0.8),
        mention("K12", "lat_genus", 0.9),
    ]
    rows = []
    for labelled in (True, False):
        scoring = Scoring(labelled)
        scoring.add(TEXT, wanted, found)
        rows.append(scoring.row(""))
    assert [row.evaluation.overall for row in rows] == [Score(0, 3, 2), Score(1, 3, 2)]
    assert rows[1].judged == [(0.6, False), (0.7, True), (0.8, False)]


def test_only_an_author_is_cut_from_a_span():
    for span, name in [
        ("C. nutans (Burm. f.) Lindau", "C. nutans"),
        ("Rosa canina L. var. dumalis Baker", "Rosa canina L. var. dumalis"),
        ("Rosa canina var. dumalis Baker", "Rosa canina var. dumalis"),
        ("Korean red ginseng", "Korean red ginseng"),
    ]:
        assert span[: without_author(span, Mark(0, len(span), "Plant")).end] == name
