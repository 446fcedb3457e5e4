"""A page that is made from an outline has the rows that the whole query gives."""

import re
from itertools import product
from pathlib import Path

import pytest

import kgbot
from kgbot.graph.saved import saved_queries
from kgbot.server.corpus.questions import outline_of
from kgbot.server.follower import Follower
from tests.server.library import BOOKS, METADATA

EXAMPLES = Path(__file__).parents[2] / "examples"
MORE = {
    "genus.txt": """\
1. SALVIA L.

Herbs with a square stem; corolla with two lips.

1. Salvia pratensis L.

Leaves ovate; corolla blue. Salvia pratensis grows near Geneva and near Lausanne.

2. Salvia officinalis L.

The leaves of Salvia officinalis are no remedy for a cough. We found Boletus edulis beside
Salvia officinalis, Salvia pratensis and Salvia officinalis again.

INDEX.

"""
    + "".join(f"{name}, 12\n" for name in ("Boletus edulis", "Salvia pratensis") * 20),
    "long.txt": "".join(
        f"On day {day} we saw Bellis perennis in flower.\n\n" for day in range(230)
    ),
}
VALUES = {
    "plant": ["Plantae", "Lamiaceae", "Salvia", "yarrow", "Geneva", "nothing"],
    "group": ["Plantae", "Lamiaceae", "nothing"],
    "purpose": ["medicine", "food", "Husten", "leaf"],
    "source": ["", "example", "beißpiel, an old", "("],
    "title": ["e", "Small FLORA", "nothing"],
    "place": ["Geneva", "nowhere"],
    "km": ["0", "60", "5000"],
    "before": ["1900", "9999"],
    "limit": ["3", "1000"],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("outlines")
    books = BOOKS | MORE | {f"example-{p.name}": p.read_text("utf-8") for p in EXAMPLES.iterdir()}
    dates = "example-herbal.txt,Herbs,Ann Example,1871\nexample-kraeuterbuch.txt,Herbs,,1871\n"
    for name, text in (books | {"metadata.csv": METADATA + dates}).items():
        (root / name).write_text(text, "utf-8")
    paths, stages = [root / name for name in books], "places,uses"
    kgbot.build(paths, root / "kg", metadata=root / "metadata.csv", stages=stages, jobs=1)
    return root / "kg"


@pytest.fixture(scope="module")
def corpus(folder):
    return Follower(folder).corpus


@pytest.mark.parametrize("name", [name for name, q in saved_queries().items() if q.is_outlined])
def test_each_window_has_the_rows_of_the_whole_query(corpus, name):
    def rows(sparql):
        found = [[str(term) for term in row] for row in corpus.snapshot.store.query(sparql)]
        # The names in this list come in any order.
        is_list = name == "use-over-time"
        return [[*r[:-1], set(r[-1][1:-1].split(", "))] for r in found] if is_list else found

    query, most = saved_queries()[name], 0
    names = [parameter.name for parameter in query.parameters]
    for chosen in product(*(VALUES[each] for each in names)):
        values = dict(zip(names, chosen, strict=True))
        whole, outline = rows(query.bind(values)), outline_of(corpus, query, values)
        assert min(outline.total, int(values.get("limit", outline.total))) == len(whole), values
        for start in range(0, len(whole), 2):
            wanted = whole[start : start + 2]
            window = outline.window(start, start + len(wanted))
            part = rows(query.bind(values, window.solutions))
            assert part[window.skipped :][: len(wanted)] == wanted, values
        most = max(most, len(whole))
    assert most


def test_pages_count_all_rows_and_offer_the_whole_query(folder, serving):
    def ask(saved, **fields):
        return server.page("/query", params={"saved": saved, **fields}).text

    def days(**fields):
        page = ask("passages", _plant="Bellis", **fields)
        assert "VALUES" not in page and "@outline" not in page
        return re.search("<b>(.*) rows", page)[1], list(map(int, re.findall(r"On day (\d+)", page)))

    with serving(folder, "--workers", 2) as server:
        total = len(kgbot.open(folder).query("passages", plant="Bellis", limit=1000))
        pages = [days(_limit=1000, page=page) for page in (1, 2, 99)]
        assert {count for count, _ in pages} == {str(total)}
        assert [day for _, own in pages for day in own] == list(range(230))
        assert days(_limit=150, page=2) == ("150", pages[1][1][:50])
        assert "<b>0 rows" in ask("passages", _limit=0)
        assert "not valid SPARQL" in ask("passages", _limit=10**30)
        assert "<b>0 rows" not in ask("plants-for-purpose", _source="Old Herbal")
        # To Python's patterns an accent on its own is no letter, so here the outline is wrong.
        assert "<b>0 rows" in ask("plants-for-purpose", _source="Old H\u0301rbal")
