"""Names as people write them, from the text or list entry to the link."""

import json
from pathlib import Path

import pytest

import kgbot


def cases(*files):
    folder = Path(__file__).parent.parent / "cases"
    lines = (line for file in files for line in (folder / file).read_text("utf-8").split("\n"))
    return [json.loads(line) for line in lines if line]


def each(chosen):
    return pytest.mark.parametrize("case", chosen, ids=[case["kind"] for case in chosen])


def allowed(case):
    return case["accepted"] if isinstance(case["accepted"], list) else [case["accepted"]]


REPORTED = cases("names.jsonl", "name-forms.jsonl")
SENSES = cases("senses.jsonl")
MORE = cases("more-name-forms.jsonl")


@pytest.mark.parametrize("given", [True, False], ids=["language given", "language detected"])
@each([case for case in REPORTED if "text" in case])
def test_a_text_has_its_mentions_and_links(case, given):
    mentions = kgbot.tag(case["text"], case["lang"] if given else None)
    assert not {mention.text for mention in mentions} & set(case["forbid"])
    assert all(case["text"][m.start : m.end] == m.text for m in mentions)
    # A case that only forbids leaves open what else is found.
    if case["expect"] or not case["forbid"]:
        assert [mention.text for mention in mentions] == [each["text"] for each in case["expect"]]
    for mention, expected in zip(mentions, case["expect"], strict=False):
        assert mention.accepted_name in allowed(expected)


@each(SENSES)
def test_a_word_has_the_sense_of_its_context(case):
    """Such a case lists only the mentions that it is about."""
    mentions = kgbot.tag(case["text"], case["lang"])
    assert not {mention.text for mention in mentions} & set(case["forbid"])
    for expected in case["expect"]:
        links = [m.accepted_name for m in mentions if m.text == expected["text"]]
        assert links, expected["text"]
        assert set(links) <= set(allowed(expected))


@each([case for case in REPORTED if "link" in case] + MORE)
def test_a_list_entry_has_its_link(case):
    assert kgbot.link(case.get("link") or case["written"]).accepted_name in allowed(case)


@each(MORE)
def test_the_same_form_is_linked_in_a_text(case):
    """For an entry of several names, `in_text` has the links of the scientific ones."""
    mentions = kgbot.tag(f"Among the plants of the valley was {case['written']} in flower.", "en")
    if "in_text" in case:
        mentions = [mention for mention in mentions if mention.scientific]
    expected = case.get("in_text", [case["accepted"]])
    assert [mention.accepted_name for mention in mentions] == expected
