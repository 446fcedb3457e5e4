"""English, French and Italian names from the WordNet synsets that hold a scientific name."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.gazetteers.tree import Tree, pointing_at
from kgbot.backbone.gazetteers.vernaculars import add_vernacular
from kgbot.names.scientific import epithet_stem, scientific_key, well_formed

_PLANTS, _FOODS = "20", "13"
_TRANSLATIONS = (("fra", "fr", "wolf"), ("ita", "it", "multiwordnet"))
# WOLF was translated by machine: a word with this many other senses came in through one of them.
_OTHER_SENSES = 3


class _Synset(NamedTuple):
    subject: str
    lemmas: list[str]
    members: list[str]
    general: bool


def read_names(tree: Tree, wordnet: Path, nltk_data: Path) -> None:
    synsets = _synsets(wordnet / "usr/share/wordnet/data.noun")
    plants = {offset: synset for offset, synset in synsets.items() if synset.subject == _PLANTS}
    genera = {
        lemma.removeprefix("genus ").lower()
        for synset in plants.values()
        for lemma in synset.lemmas
        if lemma.startswith("genus ")
    }
    latin = {
        offset: [lemma for lemma in synset.lemmas if _is_latin(tree, lemma, genera)]
        for offset, synset in plants.items()
    }
    taxa = _taxa(tree, plants, latin)
    for offset, taxon in taxa.items():
        for lemma in plants[offset].lemmas:
            if lemma not in latin[offset]:
                add_vernacular(tree, taxon, lemma, "en", "wordnet")
            elif " " in lemma and scientific_key(lemma) not in tree.synonyms:
                tree.add_synonym(pointing_at(taxon, lemma, "wordnet"))
    for code, language, source in _TRANSLATIONS:
        for offset, lemma in _translations(nltk_data, code, synsets, source == "wolf"):
            untranslated = " " in lemma and _is_latin(tree, lemma.capitalize(), genera)
            if offset in taxa and not untranslated and not _is_copied(lemma, plants[offset]):
                add_vernacular(tree, taxa[offset], lemma, language, source)


def _synsets(path: Path) -> dict[str, _Synset]:
    synsets = {}
    for line in path.read_text(encoding="latin-1").splitlines():
        if line[0].isdigit():
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            lemmas = [word.replace("_", " ") for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
            members = [fields[place + 1] for place, field in enumerate(fields) if field == "%m"]
            general = gloss.startswith("any ") or fields.count("~") > 1
            synsets[fields[0]] = _Synset(fields[1], lemmas, members, general)
    return synsets


def _is_latin(tree: Tree, lemma: str, genera: set[str]) -> bool:
    key = scientific_key(lemma)
    if " " not in key:
        return lemma.istitle() and (key in genera or key.endswith("ae") or key in tree.accepted)
    genus = key.split()[0]
    if not lemma[0].isupper() or not (genus in genera or genus in tree.accepted):
        return False
    return well_formed(lemma) and epithet_stem(key) in tree.by_epithet


def _taxa(tree: Tree, plants: dict[str, _Synset], latin: dict[str, list[str]]) -> dict[str, Entry]:
    """A genus has no everyday name itself; its one member that is no species has: "oak"."""
    taxa = {}
    for offset, synset in plants.items():
        taxon = next(filter(None, map(tree.find, latin[offset])), None)
        if taxon and (" " in taxon.name or taxon.rank == "family"):
            taxa[offset] = taxon
        general = [m for m in synset.members if m in plants and plants[m].general and not latin[m]]
        names = [lemma[6:] for lemma in synset.lemmas if lemma.startswith("genus ")]
        genus = next(filter(None, (tree.accepted.get(name.lower()) for name in names)), None)
        if genus and len(general) == 1:
            taxa.setdefault(general[0], genus)
    return taxa


def _is_copied(lemma: str, synset: _Synset) -> bool:
    """An English phrase or a Latin name, left as it stands."""
    return any(lemma.lower() == own.lower() and not own.isalpha() for own in synset.lemmas)


def _translations(
    nltk_data: Path, code: str, synsets: dict[str, _Synset], by_machine: bool
) -> list[tuple[str, str]]:
    path = nltk_data / f"lib/nltk_data/corpora/omw/{code}/wn-data-{code}.tab"
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    lemmas = [(row[0].removesuffix("-n"), row[2]) for row in rows if row[1].endswith("lemma")]
    elsewhere = Counter(
        lemma
        for offset, lemma in lemmas
        if offset not in synsets or synsets[offset].subject not in (_PLANTS, _FOODS)
    )
    return [row for row in lemmas if not (by_machine and elsewhere[row[1]] >= _OTHER_SENSES)]
