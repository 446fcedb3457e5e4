import re

import pytest

from kgbot.records import Mention, Span
from kgbot.structure.entries import find_entries
from kgbot.structure.treatments import find_treatments
from kgbot.structure.wording import Wording
from kgbot.text.batch import Batch

TREATMENT = (
    "Taxonomy\n\n«Aus bus» Li & Wu sp. nov. Figs 1, 2\n\n«Xus yus» sensu Mill., Dict. 4: 7 (1768)."
    "\n\nType.\n\nPeru, Brown 45.\n\nFigure 1.\n\n«Aus bus» Li. A habit B flower.\n\nDescription."
    "\n\nPetals red.\n\nDistribution.\n\nKnown only from Peru."
)
HEADINGS = {
    "a new species with a synonym and a caption": (TREATMENT, ["Aus bus"]),
    "a variety with its synonym in italics": (
        "It passes into\n\n«Aus bus var. cus» Mill. Big Aus.\n\n_«Aus cus»_ L.\n\nLeaves ovate.",
        ["Aus bus var. cus"],
    ),
    "synonyms with their types": (
        "1. «Aus bus» L.\n\n«Xus yus» Mill., Dict. 7. 1768b.\n\nType.\n\nPeru.\n\n«Zus wus» Li, Fl."
        " 3. 1901.\n\nDescription. Petals red.\n\n2. «Aus cus» L.\n\nPetals blue.",
        ["Aus bus", "Aus cus"],
    ),
    "one line": ("«Aus bus» L. Petals red.", ["Aus bus"]),
    "prose": ("«Aus bus» L. grows here.\n\n«Aus cus», «Aus dus» and others.", []),
    "a list of names": ("«Aus bus» L.\n\n«Aus cus» L.\n\n«Aus dus» L.", []),
    "a name alone": ("«Aus bus» L.", []),
    "the leads of a key": (f"Leaves hairy.\n{' ' * 40}1. «A. bus» L.\nLeaves smooth.", []),
    "a table": ("«Aus bus» L. | red\n\n«Aus cus» L. | blue", []),
}


def wording_of(marked):
    text, mentions = re.sub("[«»]", "", marked), []
    for number, found in enumerate(re.finditer(r"«(.*?)»(?=_? (L\.|Li\b|Mill\.)|)", marked)):
        start, name, sentence = found.start() - 2 * number, found[1], Span(0, len(text))
        end = start + len(name)
        mentions.append(Mention(start, end, name, name, "lat_species", 1, "en", sentence, found[2]))
    (tokens,) = Batch([text])
    return Wording(tokens, mentions)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("case", HEADINGS)
def test_formal_headings(case, line_end):
    marked, expected = HEADINGS[case]
    wording = wording_of(marked.replace("\n", line_end))
    names = wording.firsts.searchsorted(find_treatments(wording).headings)
    assert [wording.mentions[at].name for at in names] == expected


def test_a_treatment_is_one_entry_with_all_its_labelled_paragraphs():
    wording = wording_of(TREATMENT)
    text = wording.tokens.text
    spans = [(entry.span.start, entry.span.end) for entry in find_entries(wording)]
    assert spans == [(text.index("Aus bus"), len(text))]
