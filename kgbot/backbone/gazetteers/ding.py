"""German and English names from the Ding dictionary's entries that give a scientific name."""

import re
from itertools import product
from pathlib import Path

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.gazetteers.tree import Tree
from kgbot.backbone.gazetteers.vernaculars import add_vernacular

_LATIN = re.compile(r"\(((?:× ?)?[A-Z][a-z]{2,}(?:[ /][^()]*)?)\)")
_REMARK = re.compile(r"\{.*?\}|\[.*?\]|<.*?>|\([^()]*\)")
_BOTANICAL = re.compile(r"\[(bot|myc)\.\]")
_NO_NOUN = re.compile(r"\{(adj|adv|v\w*)\}|\[(zool|ornith|med)\.\]")


def read_names(tree: Tree, package: Path) -> None:
    for line in (package / "usr/share/trans/de-en").read_text(encoding="utf-8").splitlines():
        german, _, english = line.partition(" :: ")
        if not _LATIN.search(german):
            continue
        botanical = bool(_BOTANICAL.search(german))
        for sense, translation in zip(german.split(" | "), english.split(" | "), strict=False):
            if not _NO_NOUN.search(sense):
                _read_sense(tree, sense, translation, botanical)


def _read_sense(tree: Tree, german: str, english: str, botanical: bool) -> None:
    """Each scientific name in brackets goes with the German names before it."""
    start, taxa = 0, []
    for latin in _LATIN.finditer(german):
        # Outside botany, a single word in brackets is seldom a genus.
        if (taxon := _taxon(tree, latin[1])) and (botanical or " " in taxon.name):
            for name in _names(german[start : latin.start()]):
                add_vernacular(tree, taxon, name, "de", "ding")
            start = latin.end()
            taxa.append(taxon)
    if len(set(taxa)) == 1:
        for name in _names(english):
            add_vernacular(tree, taxa[0], name, "en", "ding")


def _taxon(tree: Tree, latin: str) -> Entry | None:
    """ "Quercus robur/pedunculata" has synonyms, but "Salix alba/fragilis" two plants."""
    spellings = [name for part in re.split("[;,]", latin) for name in _alternatives(part.strip())]
    taxa = {taxon for taxon in map(tree.find, spellings) if taxon}
    return taxa.pop() if len(taxa) == 1 else None


def _names(text: str) -> list[str]:
    return [name for part in _REMARK.sub("", text).split(";") for name in _alternatives(part)]


def _alternatives(phrase: str) -> list[str]:
    """ "sweet flag/rush" is two names. With spaces round the slash, its reach is not known."""
    if " /" in phrase or "/ " in phrase:
        return []
    return [" ".join(words) for words in product(*(word.split("/") for word in phrase.split()))]
