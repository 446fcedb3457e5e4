"""PhytoKeys articles, labelled from the publisher's taxon-name tags."""

from collections.abc import Iterator

from lxml import etree

from kgbot.training.corpora.layers import layered, unknown
from kgbot.training.corpora.markup import flatten
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.vouched import Passage
from kgbot.training.distant.scientific import looks_latin
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, label_tokens

_BLOCKS = ("{*}p", "{*}title", "{*}article-title", "{*}nomenclature-citation", "{*}td")


def taxpub(sources: Sources) -> Iterator[Sentence]:
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    for path in sorted((sources.data / "documents/phytokeys-taxpub").glob("*.xml")):
        root = etree.parse(path, parser).getroot()
        etree.strip_elements(root, "{*}object-id", with_tail=False)
        for block in root.iter(*_BLOCKS):
            if next(block.iterdescendants(*_BLOCKS), None) is None:
                yield from _label_block(sources, block)


def _label_block(sources: Sources, block: etree._Element) -> list[Sentence]:
    text, runs = flatten(block, spaced="taxon-name-part")
    passage = Passage(text)
    tagged, italic = [], []
    for start, end, tag in runs:
        if tag == "taxon-name":
            tagged += _tagged_name(sources, passage, start, end)
        elif tag == "italic" and end - start < 40 and looks_latin(text[start:end]):
            italic.append(Mark(start, end, None))
    distant = sources.distant_marks(passage.tokens, "en")
    # The publisher's tagger sometimes stops at the genus, or misses a name altogether.
    species = [mark for mark in distant if mark.label == "lat_species"]
    whole = [mark for mark in tagged if mark.label in ("lat_species", OUTSIDE)]
    longer = unknown(mark for mark in distant if " " in text[mark.start : mark.end])
    return label_tokens(
        passage.tokens, layered(len(text), whole, species, longer, tagged, distant, italic)
    )


def _tagged_name(sources: Sources, passage: Passage, start: int, end: int) -> list[Mark]:
    head = passage.text[start:end].split()[0]
    if sources.foreign_only(head):
        return [Mark(start, end, OUTSIDE)]
    name = passage.scientific_name(start, end)
    if name is None or (name.label == "lat_genus" and not sources.backbone.scientific(head)):
        return [Mark(start, end, None)]
    # What follows a genus inside the tag is a subgenus or a section.
    return [name] if name.label == "lat_species" else [name, Mark(name.end, end, None)]
