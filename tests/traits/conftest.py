import re

import pytest

from kgbot.extract.traits.stage import find_traits
from kgbot.linking.texts import read_text
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Mention, Span
from kgbot.structure.wording import Wording
from kgbot.text.batch import Batch


def entries_of(text, mentions):
    (tokens,) = Batch([text])
    wording = Wording(tokens, mentions)
    return load_pipeline(Settings()).linker.nested(read_text(wording), mentions)


@pytest.fixture(scope="session")
def read():
    """The names and traits of a text whose scientific names are marked «so», for any tagger."""

    def run(marked, **options):
        text, mentions = re.sub("[«»]", "", marked), []
        for number, found in enumerate(re.finditer("«(.*?)»", marked)):
            start, name = found.start() - 2 * number, found[1]
            label = "lat_species" if " " in name else "lat_genus"
            act = "sp. nov." if "sp. nov." in marked[found.end() :][:20] else None
            cited = re.match(r",? ((?:L|Mill)\.|Gray|Small|Li\b)", marked[found.end() :])
            end, sentence = start + len(name), Span(0, len(text))
            mentions.append(
                Mention(
                    start, end, name, name, label, 1, "en", sentence, cited and cited[1], act=act
                )
            )
        traits = find_traits(text, mentions, entries_of(text, mentions), **options)
        return [(text[trait.subject.start : trait.subject.end], trait) for trait in traits]

    return run


@pytest.fixture(scope="session")
def parse(read):
    return lambda text, **options: [t for _, t in read(f"«Aus bus» L. {text}", **options)]
