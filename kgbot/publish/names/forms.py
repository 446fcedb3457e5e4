"""The form in which a vernacular name is cited: uninflected, and spelt as today.

A name whose base form is not certain gets none.
"""

import re
from collections.abc import Sequence
from functools import partial
from string import capwords

from kgbot.backbone.lookup import Backbone
from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.names.vernacular import (
    in_todays_spelling,
    is_uninflected,
    vernacular_key,
    vernacular_prefix,
    word_key,
)
from kgbot.text.folding import name_words
from kgbot.text.wordlists import word_lists

_WELL_FORMED = re.compile(r"(?:[^\W\d_]+(?:['’]s?)?[ -]|St\. ){0,4}[^\W\d_]{3,}").fullmatch
_SHORTEST_HEAD = 4
_WORD = re.compile(r"[^\W\d_]+(?:['’]s?)?")
# As "Queen Anne's lace" does, whose capitals no habit of a table explains.
_OPENS_WITH_A_NAME = re.compile(r"(?:[A-Z]\S+ ){2,}[a-z][a-z -]+").fullmatch
_NAMES_WEIGHED = 40


def endings(kind: str, language: str) -> tuple[str, ...]:
    """One of the lists in `data/names.toml`; empty for a language that it lacks."""
    return tuple(word_lists("kgbot.publish", "names").get(f"{kind}_{language}", ()))


def is_well_formed(name: str) -> bool:
    """Whole words of letters: no abbreviation, and none of OCR's digits or stray capitals."""
    parts = re.split(r"[ '’-]", name)
    return bool(_WELL_FORMED(name)) and (
        name.isupper() or all(p[1:] == p[1:].lower() for p in parts)
    )


def group_form(written: str, language: str) -> str | None:
    """A family or higher group is cited in the plural: Birkengewächse."""
    name = _cased(written, language)
    forms = (name, name.removesuffix("n")) if language == "de" else (name,)
    form = next((f for f in forms if f.lower().endswith(endings("groups", language))), None)
    return (
        None
        if not form or (language == "de" and " " in form)
        else in_todays_spelling(form, language)
    )


def listed_form(written: str, listed: Sequence[str], language: str) -> str | None:
    """The spelling of a name table, but with the text's hyphens where only those differ."""
    written = _cased(written, language)
    forms = [f for f in listed if is_well_formed(f) and _is_cited(f, language)]
    forms.sort(key=lambda form: len(form.split()) != len(written.split()))
    for form in forms:
        if name_words(form) == name_words(written) and language == "de":
            return written if form.replace("-", "").capitalize() == written else form
    return forms[0] if forms else None


def unlisted_form(written: str, before: str, language: str, backbone: Backbone) -> str | None:
    """`before` is the word that precedes the name, in lower case."""
    *modifiers, noun = _cased(written, language).split()
    if not is_uninflected(noun, language):
        key = word_key(noun, language)
        stems = (noun[:-1], noun[:-2], noun[:-3] + "y")
        stem = next((s for s in stems if vernacular_prefix(s, language) == key), None)
        if not stem or not _has_known_head(stem, language, backbone):
            return None
        if modifiers and language != "en":
            return None
        noun = stem
    if language != "de":
        return " ".join([*modifiers, noun])
    adjectives = [_strong(word, before) for word in modifiers]
    if None in adjectives or not noun[0].isupper():
        return None
    return " ".join([*map(str, adjectives), in_todays_spelling(noun, language)])


def _cased(name: str, language: str) -> str:
    if name.isupper():
        return "-".join(map(capwords, name.split("-"))) if language == "de" else capwords(name)
    return name


def _is_cited(name: str, language: str) -> bool:
    """Dictionaries list plurals too."""
    return is_uninflected(name, language) and (language != "de" or name[0].isupper())


def without_article(adjective: str, article: str) -> str | None:
    """ "Der Weiße" gives "Weißer". None unless article and adjective can be a nominative."""
    strong = dict(rule.split("/") for rule in endings("articles", "de")).get(article.lower())
    return adjective[:-1] + strong if strong and adjective.endswith("e") else None


def _strong(adjective: str, before: str) -> str | None:
    """A German adjective as it stands without an article. One in lower case may only describe."""
    if not adjective[0].isupper():
        return None
    if strong := without_article(adjective, before):
        return strong
    cited = adjective.endswith(("e", "er", "es")) and not before.isalpha()
    return adjective if cited else None


def _has_known_head(noun: str, language: str, backbone: Backbone) -> bool:
    if noun.lower().endswith(endings("heads", language)):
        return True
    heads = (noun[start:].lower() for start in range(len(noun) - _SHORTEST_HEAD + 1))
    return any(
        usage.name.lower() == head
        for head in heads
        for usage in backbone.vernacular(head, language)
    )


def name_key(name: str, language: str) -> tuple[str, str]:
    """Equal for the spellings and inflections of one name."""
    return language, vernacular_key(name, language)


def with_proper_capitals(name: str, backbone: Backbone) -> str:
    """Books and name tables capitalise each in their own way, so only proper nouns keep theirs."""
    listed = (usage.name for usage in backbone.vernacular(name, "en"))
    for spelling in listed:
        if spelling.lower() == name.lower() and _OPENS_WITH_A_NAME(spelling):
            return spelling

    def cased(word: re.Match[str]) -> str:
        if not _is_proper(word[0], word.end() == len(name), backbone):
            return word[0].lower()
        return word[0][0].upper() + word[0][1:]

    return _WORD.sub(cased, name)


def _is_proper(word: str, is_last: bool, backbone: Backbone) -> bool:
    """By how the listed names that begin with the word spell it; else by what it usually is."""
    capitalised = small = 0
    for listed in backbone.vernaculars_starting(word, "en", _NAMES_WEIGHED):
        first = "".join(_WORD.findall(listed)[:1])
        if first.lower() == word.lower():
            small += first.islower()
            # Where every word has a capital, that says nothing of any one.
            capitalised += not first.islower() and listed[len(first) :].islower()
    if capitalised or small:
        # Some tables begin every name with a capital, but none writes "english".
        return capitalised > 3 * small
    stem = re.sub("['’]s?$", "", word)
    if word.islower() or stem != word or word in ("St", "Saint"):
        return not word.islower()
    level = partial(shipped_lexicon().level, word, language="en")
    # The last word says what the plant is, and many such words are surnames too.
    is_surname = not is_last and level(WordClass.SURNAME) == SURE
    return is_surname or max(level(WordClass.GIVEN), level(WordClass.PLACE)) >= SURE - 1
