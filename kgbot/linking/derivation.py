"""The listed names from which an unlisted vernacular name may be formed.

The head of a compound is no such name: an Alpenrose is no rose.
"""

from collections.abc import Sequence
from functools import cache

from kgbot.names.vernacular import modifier_key, vernacular_key
from kgbot.text.wordlists import word_lists


@cache
def listed_words(kind: str, language: str) -> tuple[str, ...]:
    """One of the lists in `data/vernacular.toml`, longest word first."""
    words = word_lists("kgbot.linking", "vernacular").get(f"{kind}_{language}", ())
    return tuple(sorted(words, key=lambda word: (-len(word), word)))


@cache
def listed_keys(kind: str, language: str) -> tuple[str, ...]:
    return tuple(vernacular_key(word, language) for word in listed_words(kind, language))


def variants(key: str, words: Sequence[str], language: str) -> list[str]:
    """Other ways of writing the same name."""
    return [
        *_other_common(words, language),
        *_other_heads(key, language),
        *without_head(key, "redundant", language),
    ]


def is_woody(genus: str) -> bool:
    return genus in word_lists("kgbot.linking", "vernacular")["woody_genera"]


def without_head(key: str, kind: str, language: str) -> list[str]:
    heads = listed_keys(kind, language)
    if not key.endswith(heads):
        return []
    return [key[: -len(head)] for head in heads if key.endswith(head) and len(key) > len(head) + 2]


def latin_forms(word: str, language: str) -> list[str]:
    """The scientific names that a word may be borrowed from: "Magnolien", "Ranunculaceen"."""
    endings = (rule.split("/") for rule in listed_words("loans", language))
    forms = [word, *(word[: -len(own)] + latin for own, latin in endings if word.endswith(own))]
    if language == "de":
        forms += [form.replace("k", "c").replace("z", "c") for form in forms if len(form) > 6]
    return [form for form in dict.fromkeys(forms) if len(form) > 4]


def _other_common(words: Sequence[str], language: str) -> list[str]:
    if len(words) < 2 or modifier_key(words[0], language) not in _common_keys(language):
        return []
    rest = " ".join(words[1:])
    return [*(f"{word} {rest}" for word in listed_words("common", language)), rest]


@cache
def _common_keys(language: str) -> frozenset[str]:
    return frozenset(modifier_key(word, language) for word in listed_words("common", language))


def _other_heads(key: str, language: str) -> list[str]:
    heads, others = _equal_heads(language)
    if not key.endswith(heads):
        return []
    return [
        key[: -len(head)] + other for head in heads if key.endswith(head) for other in others[head]
    ]


@cache
def _equal_heads(language: str) -> tuple[tuple[str, ...], dict[str, list[str]]]:
    others = {
        vernacular_key(head, language): [other for other in group if other != head]
        for group in (group.split("/") for group in listed_words("equal", language))
        for head in group
    }
    return tuple(others), others


def shortened(name: str, language: str) -> list[str]:
    """The name without an ending such as "-baum" or "root", which may mean the same plant."""
    key = vernacular_key(name, language)
    return without_head(key, "woody", language) + without_head(key, "part", language)


def in_usual_order(name: str) -> str:
    """ "Horned Poppy" for an index's "Poppy, Horned", and "Stiel-Eiche" for "Eiche, Stiel-"."""
    head, comma, rest = name.partition(", ")
    return f"{rest}{' ' * (not rest.endswith('-'))}{head}" if comma and "," not in rest else name


def genders(epithet: str) -> list[str]:
    """The forms that an epithet takes after genera of each gender."""
    for endings in (("us", "a", "um"), ("is", "e")):
        for ending in endings:
            if epithet.endswith(ending) and not epithet.endswith("ae"):
                return [epithet.removesuffix(ending) + other for other in endings]
    return [epithet]
