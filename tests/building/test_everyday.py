"""The answers that were worked out ahead are those that today's code and tables give."""

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.installed import add_checklist
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.precedence import EVERYDAY, load_precedence, shipped_table
from kgbot.building.everyday import answers
from kgbot.linking.lists import ListLinker
from kgbot.memory import collector_paused
from kgbot.records import Source

_REMEDY = "Run `python -m kgbot.building.everyday`."


@collector_paused()
def test_the_shipped_answers_are_current():
    backbone, table = Backbone(load_precedence(None), prepared=False), shipped_table(EVERYDAY)
    assert table.header.fingerprint == backbone.fingerprint, _REMEDY
    for question, fresh in answers(backbone):
        index = table.index(question)
        shipped = {key: bytes(index.value(position)) for key, position in index.keys.items()}
        assert sorted(shipped.items() ^ fresh.items())[:4] == [], _REMEDY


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
