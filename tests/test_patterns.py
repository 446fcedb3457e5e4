"""Regular expressions that mean the same in every supported Python."""

import re
from pathlib import Path

import kgbot

POSSESSIVE_GROUP = re.compile(r"(?<![\\(])\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_group_is_repeated_possessively():
    """Before Python 3.11.5 such a repeat can match wrongly. An atomic group does its job."""
    assert POSSESSIVE_GROUP.search("(?:ab?){0,3}+")
    sources = Path(kgbot.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if POSSESSIVE_GROUP.search(path.read_text("utf-8"))] == []
