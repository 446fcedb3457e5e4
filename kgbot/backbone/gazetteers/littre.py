"""Old French names from the definitions in Littré's dictionary that give a scientific name."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.gazetteers.tree import Tree
from kgbot.backbone.gazetteers.vernaculars import add_vernacular
from kgbot.text.folding import without_accents

_FILES = "usr/share/stardict/dic/XMLittre"
_INDEX_ROW = re.compile(rb"([^\0]+)\0(.{4})(.{4})", re.DOTALL)
_QUOTATION = re.compile(r"<span.*")
_LEAD = re.compile(r"^\s*(?:<b>\d+°</b>)?\s*(?:Terme d[e'][^.]*\. )?")
_SENTENCE_END = re.compile(r"(?<=[.;]) (?=[A-ZÉ])| ; ")
# Littré writes scientific names in lower case, so any two words may be one.
_TWO_WORDS = re.compile(r"\b(?=([A-Za-z][a-z]{2,} [a-z-]{4,})\b)")
_PHRASE = re.compile(r"([A-ZÉÈ][^,.(]{3,40}), ")
_CALLED = re.compile(
    r"\b(?:dite?|appelée?|nommée?)(?: aussi| encore| vulgairement)+ ([^.;:()]+?)(?:[.;]|$| \()"
)
# Before the scientific name, these show that the word means a product, a pest or a relative.
_NOT_THE_PLANT = re.compile(
    r"\b(?:(?:racine|bois|écorce|graine|semence|fruit|feuille|fleur|suc|gomme|résine|huile|baie"
    r"|variété|tige|gousse)s? (?:d[eu]s?\b|d'|\w+ d[eu]\b)|extrait|tiré|retiré|obtenu|fourni|produi"
    r"|provenant|trouv|substance|matière|principe|acide|insecte|genre|famille|tribu|plusieurs|sur\b"
    r"|comme|telles?\b|distingu|type\b|avec\b|voisin|ressembl|dont\b|ex\b|exemple|qui\b)",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"\b(?:noms?|plantes?|espèces?|sortes?|une?|qui|que|est|par|pour|dans|cause|parce|L)\b"
    r"|^l[ea]s? |^l'|^et |^on ",
    re.IGNORECASE,
)


def read_names(tree: Tree, package: Path) -> None:
    for headword, article in _articles(package):
        # The first line gives the pronunciation, and the history follows the senses.
        lines = article.partition("<b><big>")[0].splitlines()[1:]
        for number, line in enumerate(filter(str.strip, lines)):
            sentences = _SENTENCE_END.split(_LEAD.sub("", _QUOTATION.sub("", line)))
            for place, sentence in enumerate(sentences):
                if found := _only_taxon(tree, sentence):
                    taxon, before = found
                    for name in _names(headword, sentence, before, first=not number + place):
                        add_vernacular(tree, taxon, name, "fr", "littre")


def _articles(package: Path) -> Iterator[tuple[str, str]]:
    """The index has each headword both with its accents and without."""
    text = gzip.decompress((package / f"{_FILES}.dict.dz").read_bytes())
    headwords: dict[tuple[int, int], str] = {}
    for word, start, length in _INDEX_ROW.findall((package / f"{_FILES}.idx").read_bytes()):
        place = int.from_bytes(start), int.from_bytes(length)
        if place not in headwords or not word.isascii():
            headwords[place] = re.split(r"[,.(]| ou ", word.decode().lower())[0].strip()
    for (start, length), headword in headwords.items():
        yield headword, text[start : start + length].decode()


def _only_taxon(tree: Tree, sentence: str) -> tuple[Entry, str] | None:
    """The one plant that the sentence names, with the words before it."""
    found = [
        (taxon, words.start())
        for words in _TWO_WORDS.finditer(sentence)
        if (taxon := tree.find(words[1]))
    ]
    if len({taxon for taxon, _ in found}) != 1 or sentence.count(", L") > 1:
        return None
    return found[0][0], sentence[: found[0][1]]


def _names(headword: str, sentence: str, before: str, first: bool) -> list[str]:
    """A sentence defines the phrase that it starts with or, if it is the first, the headword."""
    phrase = _PHRASE.match(before)
    if _NOT_THE_PLANT.search(before[phrase.end() :] if phrase and not first else before):
        return []
    if phrase and without_accents(headword) in without_accents(phrase[1].lower()):
        names = (phrase[1][0].lower() + phrase[1][1:]).split(" ou ")
        names = [name for name in names if without_accents(headword) in without_accents(name)]
    elif first:
        names = [headword]
    else:
        return []
    if called := _CALLED.search(sentence):
        names += re.split(r", (?:et |ou )?| ou | et ", called[1])
    return [name for name in names if not _NO_NAME.search(name)]
