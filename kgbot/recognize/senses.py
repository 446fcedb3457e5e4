"""Plant words that their neighbours show to be something else."""

import re

from kgbot.recognize.names import Name
from kgbot.text.tokens import Tokens
from kgbot.text.wordlists import word_lists

_LISTS = word_lists("kgbot.recognize", "senses")
_SYMPTOM, _COLOUR = ("|".join(sorted(_LISTS[name])) for name in ("symptoms", "colours"))
# "tomato yellow leaf curl virus", "cinnamon-brown"
_FOLLOWING = re.compile(
    rf"(?: (?:{_SYMPTOM})){{1,4}} \w{{0,12}}vir(?:us|oid)|-\s{{0,9}}(?:{_COLOUR})", re.IGNORECASE
)
_QUOTES = frozenset("\"'„“‘«»")
_MAY_END_A_TITLE = _LISTS["titles"] | _QUOTES | {"."}
_HOUSE, _LINK = ("|".join(sorted(_LISTS[name])) for name in ("houses", "house_links"))
_NAMES_A_HOUSE = re.compile(
    rf"\b(?:{_HOUSE})\s+[\"„“«»]?(?:{_LINK})\s+(?:den\s+)?(?:(?:\w+en|zwei|drei|vier)\s+)?$"
).search
_LONGEST_HOUSE = 50


def has_another_sense(name: Name, tokens: Tokens) -> bool:
    after = tokens.spelt[name.stop] if name.stop < len(tokens.spelt) else ""
    suspect = after == "-" or after.lower() in _LISTS["symptoms"]
    if suspect and _FOLLOWING.match(tokens.text, tokens.ends.item(name.stop - 1)):
        return True
    # Only zoologists repeat the genus: Oenanthe oenanthe.
    if name.genus and tokens.words(name.first + 1, name.first + 2) == [name.genus.lower()]:
        return True
    if name.epithet or not name.parsed.name[0].isupper():
        return False
    if name.parsed.name in _LISTS["abbreviations"] and tokens.text.startswith(
        ".", tokens.ends.item(name.stop - 1)
    ):
        return True
    if name.label == "de_species" and _is_no_german_name(name, tokens):
        return True
    if not name.first or tokens.spelt[name.first - 1] not in _MAY_END_A_TITLE:
        return False
    before = [w for w in tokens.words(max(name.first - 2, 0), name.first) if w not in _QUOTES]
    title = "".join(before[-2:] if before[-1:] == ["."] else before[-1:])
    return title in _LISTS["titles"]


def is_a_drink(name: Name, tokens: Tokens, after_a_name: bool) -> bool:
    if name.parsed.name.lower() not in _LISTS["drinks"]:
        return False
    before = "".join(tokens.words(max(name.first - 1, 0), name.first)).lower()
    after = "".join(tokens.words(name.stop, name.stop + 1)).lower()
    if after in _LISTS["growing"]:
        return False
    return after_a_name or before in _LISTS["before_drinks"] or after in _LISTS["after_drinks"]


def _is_no_german_name(name: Name, tokens: Tokens) -> bool:
    word, before = name.parsed.name, tokens.words(max(name.first - 2, 0), name.first)
    if word in _LISTS["old_datives"] and before and before[-1].lower() in _LISTS["dative_articles"]:
        return True
    start = tokens.starts.item(name.first)
    lead = tokens.text[max(start - _LONGEST_HOUSE, 0) : start]
    if "zu" in lead.lower() and _NAMES_A_HOUSE(lead):
        return True
    # Within a sentence, German books set authors in capitals: "wie PFEFFER fand".
    after = tokens.words(name.stop, name.stop + 2)
    return word.isupper() and any(w.islower() or w.isdigit() for w in before[-1:] + after)
