import re

import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.linking.linker import Linker
from kgbot.linking.texts import read_text
from kgbot.parts import Part
from kgbot.records import Mention, Span
from kgbot.structure.wording import Wording
from kgbot.text.tokens import tokenize

_MARK = re.compile(r"([<{])(.+?)(?:\|(.+?))?[>}]", re.DOTALL)


def _label(bracket, name, language):
    if bracket == "{":
        group = name.endswith(("family", "gewächse", "blütler"))
        return f"{language}_{'fam' if group else 'species'}"
    return "lat_species" if " " in name else "lat_fam" if name.endswith("eae") else "lat_genus"


@pytest.fixture(scope="session")
def marked():
    """Text and mentions from "{yarrow} (<Achillea millefolium|L.>)": "|" leads an author."""

    def read(markup, language="en"):
        parts, spans, end, length = [], [], 0, 0
        for mark in _MARK.finditer(markup):
            bracket, name, author = mark.groups()
            start = length + mark.start() - end
            written = f"{name} {author}" if author else name
            parts += markup[end : mark.start()], written
            spans.append((start, name, _label(bracket, name, language), author))
            end, length = mark.end(), start + len(written)
        text = "".join([*parts, markup[end:]])
        mentions = []
        for start, name, label, author in spans:
            before = text.rfind(". ", max(0, start - 300), start)
            sentence = Span(before + 2 if before >= 0 else 0, len(text))
            stop = start + len(name)
            mentions.append(
                Mention(start, stop, name, name, label, 1.0, language, sentence, author)
            )
        return text, mentions

    return read


@pytest.fixture(scope="session")
def linker():
    return Linker(open_backbone())


@pytest.fixture(scope="session")
def analysed(linker, marked):
    """The links, pairs and entries of a marked text."""

    def analyse(markup, language="en", linker=linker, **metadata):
        text, mentions = marked(markup, language)
        return linker.link_texts(
            [read_text(Wording(tokenize(text), mentions), Part(0, text, **metadata))]
        )[0]

    return analyse


@pytest.fixture(scope="session")
def accepted(analysed):
    """The accepted name of each mention in a marked text."""

    def link(*arguments, **options):
        return [mention.accepted_name for mention in analysed(*arguments, **options).mentions]

    return link
