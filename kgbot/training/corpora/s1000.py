"""S1000's abstracts: plants and fungi, by their NCBI lineage, are labelled; other life is not."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgbot.training.corpora.layers import layered, scientific, unknown
from kgbot.training.corpora.ncbi import Group, Taxonomy
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.vouched import Passage, plant_name
from kgbot.training.labelled import Standoff, read_standoff
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, label_tokens


class Abstract(NamedTuple):
    key: str
    text: str
    organisms: list[tuple[Standoff, Group]]


def read_s1000(data: Path, split: str, taxonomy: Taxonomy) -> Iterator[Abstract]:
    for path in sorted((data / "labelled/s1000/entire-corpus" / split).glob("*.ann")):
        text, annotations = read_standoff(path)
        organisms = [(each, _group(text, each, taxonomy)) for each in annotations]
        yield Abstract(path.stem, text, organisms)


def _group(text: str, annotation: Standoff, taxonomy: Taxonomy) -> Group:
    """By the annotation's id; by its genus where it has none, or NCBI has since dropped the id."""
    number = (annotation.reference or "").rpartition(":")[2]
    group = taxonomy.group(int(number)) if number.isdigit() else Group.UNLISTED
    start, end = annotation.fragments[0]
    return taxonomy.group_of_name(text[start:end].split()[0]) if group is Group.UNLISTED else group


def s1000(sources: Sources, split: str) -> Iterator[Sentence]:
    for _, text, organisms in read_s1000(sources.data, split, sources.taxonomy):
        passage = Passage(text)
        marks: list[Mark] = []
        for annotation, group in organisms:
            if annotation.label == "Strain" or group in (Group.FOREIGN, Group.UNLISTED):
                marks += [Mark(start, end, OUTSIDE) for start, end in annotation.fragments]
            elif len(annotation.fragments) > 1:
                marks += annotation.marks(None)
            else:
                marks.append(plant_name(sources, passage, *annotation.fragments[0], "en"))
        # S1000 leaves out the ranks above the genus, and "ferns" or "algae" with them.
        distant = sources.distant_marks(passage.tokens, "en")
        higher = [m for m in scientific(distant) if m.label not in ("lat_species", "lat_genus")]
        yield from label_tokens(passage.tokens, layered(len(text), marks, higher, unknown(distant)))
