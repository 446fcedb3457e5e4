import re

import pytest

from kgbot.extract.traits.stage import find_traits
from kgbot.records import Mention, Span


@pytest.fixture(scope="session")
def read():
    """The names and traits of a text whose scientific names are marked «so», for any tagger."""

    def run(marked, **options):
        text, mentions = re.sub("[«»]", "", marked), []
        for number, found in enumerate(re.finditer("«(.*?)»", marked)):
            start, name = found.start() - 2 * number, found[1]
            label = "lat_species" if " " in name else "lat_genus"
            act = "sp. nov." if "sp. nov." in marked[found.end() :][:20] else None
            end, sentence = start + len(name), Span(0, len(text))
            mentions.append(Mention(start, end, name, name, label, 1, "en", sentence, act=act))
        traits = find_traits(text, mentions, **options)
        return [(text[trait.subject.start : trait.subject.end], trait) for trait in traits]

    return run


@pytest.fixture(scope="session")
def parse(read):
    return lambda text, **options: [t for _, t in read(f"«Aus bus» L. {text}", **options)]
