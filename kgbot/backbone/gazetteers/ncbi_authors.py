"""The authors of species and their synonyms, from the copy of NCBI's names in EMBOSS."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from kgbot.backbone.gazetteers.grafting import Concept
from kgbot.backbone.gazetteers.tree import Tree, pointing_at
from kgbot.names.scientific import (
    epithet_stem,
    rank_by_form,
    scientific_key,
    standard_name,
    well_formed,
)

_CITATION = re.compile(
    r"(?P<name>[A-Z][a-z]+(?: x)? [a-z-]{3,}(?: (?:subsp|var|f)\. [a-z-]{3,})?) "
    r"(?P<authors>\(?[A-Z][^\d\[\]\"<>/=]+)"
)
_YEAR = re.compile(r",? \(?(?:1[789]|20)\d\d\)?$|,? (?:1[789]|20)\d\d(?=\))")
# A remark, a hybrid formula or a name of lower rank follows the authors.
_MORE_THAN_AUTHORS = re.compile(
    r"\b(?!(?:ex|et|in|al|fil|de[lnr]?|v[ao]n|du|la|le|da|di)\b)(?<![-'])[a-z]{2,}|\bx\b|[A-Z]{3}"
)


def read_citations(package: Path, synonyms: dict[str, list[str]]) -> dict[str, list[str]]:
    """By NCBI id, the names that may have their authors with them. Some `synonyms` have too."""
    citations = defaultdict(list)
    with (package / "usr/share/EMBOSS/data/TAXONOMY/names.dmp").open(encoding="utf-8") as file:
        for line in file:
            number, name, _, kind = line.removesuffix("\t|\n").split("\t|\t")
            if kind in ("authority", "synonym"):
                citations[number].append(name)
    for number, names in synonyms.items():
        citations[number] += names
    return citations


def cited_names(citations: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The name and authorship of those that are a species or below, with plain authors."""
    for citation in citations:
        found = _CITATION.fullmatch(_YEAR.sub("", citation))
        if found and not _MORE_THAN_AUTHORS.search(authors := found["authors"].strip()):
            name = standard_name(found["name"])
            brackets = authors.startswith("(")
            if well_formed(name) and authors.count("(") == authors.count(")") == brackets:
                yield name, authors


def add_authors(tree: Tree, concepts: dict[str, Concept], citations: dict[str, list[str]]) -> None:
    """Cite the names that have no authors yet, and add new ones that share the epithet."""
    for number, concept in concepts.items():
        if not concept.key or " " not in concept.key:
            continue
        for name, authorship in cited_names(citations.get(number, ())):
            key, taxon = scientific_key(name), tree.accepted[concept.key]
            if key == concept.key:
                # The authors of another rank are not this taxon's.
                if not tree.is_cited(key) and rank_by_form(name) == rank_by_form(taxon.name):
                    tree.accepted[key] = replace(taxon, authorship=authorship)
            elif key not in tree.accepted:
                _cite_synonym(tree, concept, name, authorship)


def _cite_synonym(tree: Tree, concept: Concept, name: str, authorship: str) -> None:
    taxon, listed = tree.accepted[concept.key or ""], tree.synonyms[scientific_key(name)]
    # NCBI lists a name that has a homonym only with its author, and without the homonym.
    if not listed and epithet_stem(name) == epithet_stem(taxon.name):
        listed.append(pointing_at(taxon, name, concept.credit("ncbi"), authorship=authorship))
    elif not any(synonym.authorship for synonym in listed if synonym.target == taxon.name):
        listed[:] = [
            replace(synonym, authorship=authorship) if synonym.target == taxon.name else synonym
            for synonym in listed
        ]
