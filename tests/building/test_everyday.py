"""The answers that were worked out ahead are those that today's code and tables give."""

from itertools import chain

import pytest
from msgspec import msgpack

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.installed import add_checklist
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.precedence import EVERYDAY, SHIPPED, load_precedence, shipped_table
from kgbot.building.everyday import Answers, listed_names
from kgbot.linking.lists import ListLinker
from kgbot.memory import collector_paused
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import vernacular_key
from kgbot.records import Source

_REMEDY = "Run `python -m kgbot.building.everyday`."


@collector_paused()
def test_the_shipped_answers_are_current():
    backbone = Backbone(load_precedence(None), prepared=False)
    answers = Answers(backbone)
    for name in SHIPPED:
        table = shipped_table(f"{EVERYDAY}/{name}")
        assert table.header.fingerprint == backbone.fingerprint, _REMEDY
        for question, fresh in answers.encoded(name):
            index = table.index(question)
            shipped = {key: bytes(index.value(position)) for key, position in index.keys.items()}
            assert sorted(shipped.items() ^ fresh.items())[:4] == [], _REMEDY


def test_a_link_is_put_together_as_it_was_made():
    ahead, live = (ListLinker(Backbone(load_precedence(None), each)) for each in (True, False))
    names = [*listed_names("de"), *listed_names("en")][::20]
    assert ahead.link_names(names) == live.link_names(names)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_file_holds_only_the_names_of_its_own_table(name):
    table, answers = shipped_table(name), shipped_table(f"{EVERYDAY}/{name}")

    def sample(question):
        index = answers.index(question)
        items = index.keys.items()[::10] if index else ()
        return {key: msgpack.decode(index.value(position)) for key, position in items}

    def entries(name, language):
        if language:
            return table.entries(f"vernacular {language}", vernacular_key(name, language))
        return table.entries("scientific", scientific_key(name))

    for listed in (*sample("links"), *sample("names").values()):
        assert listed in [entry.name for code in ("de", "en") for entry in entries(listed, code)]
    for taxon in sample("taxa").values():
        assert taxon.get("authorship") in [e.authorship for e in entries(taxon["name"], None)]
    for label, language, _ in chain(*sample("labels").values()):
        assert label in [entry.name for entry in entries(label, language)]


def test_a_stated_language_still_decides():
    ahead, live = (ListLinker(Backbone(load_precedence(None), each)) for each in (True, False))
    names = ["Linde", "linden", "Efeu", "Kresse", "lime", "Rose", "ash", "Ash\ud800"]
    for language in (None, "de", "en", "fr"):
        assert ahead.link_names(names, language) == live.link_names(names, language)
    assert ahead.link_offline("Efeu", "de") != ahead.link_offline("Efeu", "fr")


def test_an_added_table_goes_before_them(tmp_path):
    assert ListLinker(open_backbone()).link_offline("Efeu").accepted_name == "Hedera"
    entry = Entry("Efeu", "vernacular", language="de", target="Bellis perennis")
    add_checklist(tmp_path, Source("own", "Own", "CC0"), [entry])
    link = ListLinker(open_backbone(tmp_path)).link_offline("Efeu")
    assert link.accepted_name == "Bellis perennis"
