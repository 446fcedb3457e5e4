import json
from pathlib import Path

import pytest

LINES = (Path(__file__).parent.parent / "cases" / "names.jsonl").read_text("utf-8").split("\n")
CASES = [json.loads(line) for line in LINES if line]


@pytest.mark.parametrize("given", [True, False], ids=["language given", "language detected"])
@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_spans(find, case, given):
    mentions = find(case["text"], case["lang"] if given else None)
    assert [mention.text for mention in mentions] == [each["text"] for each in case["expect"]]
    assert all(case["text"][m.start : m.end] == m.text for m in mentions)
