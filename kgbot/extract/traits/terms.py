"""A description's words and phrases, and what each is: an organ, a state, a measure."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgbot.extract.traits.lists import any_of, lists, table
from kgbot.extract.traits.measures import DASH, MEASURE, Measure, read_measures
from kgbot.text.folding import clean

# A term's kind is one character, so that a phrase can be found by a pattern over the kinds.
# Commas and brackets stand for themselves.
ORGAN, STATE, QUALIFIER, COUNT, SIZE = "OSQCM"
ADVERB, CIRCUMSTANCE, NEGATION, CONJUNCTION, TO = "ALN&T"
ARTICLE, PREPOSITION, OF, HAVING, LACKING = "DRFWZ"
COMPARISON, ASIDE, VERB, OTHER_TAXON, HABITAT = "KYVXH"
UNKNOWN_NOUN, UNKNOWN_ADJECTIVE, NAME, IGNORED = "UJP_"

# Stands in the text for the name of a taxon.
TAXON_MARK = "\ufffc"


class Term(NamedTuple):
    """`text` is an organ's singular. An organ with a `character` states it, as "shrubs" does."""

    kind: str
    text: str
    character: str = ""
    measures: tuple[Measure, ...] = ()


_GRAMMAR, _ORGANS = lists("grammar"), lists("organs")
_VARIANTS, _NUMERALS = table("organs", "variants"), table("grammar", "numerals")
_PLURALS = (("ies", "y"), ("s", ""), ("es", ""), ("ae", "a"), ("i", "us"), ("a", "um"))
_ADJECTIVE_SUFFIXES = tuple(_GRAMMAR["adjective_suffixes"])
_SHAPE_SUFFIXES = tuple(_GRAMMAR["shape_suffixes"])
_PREFIXES = sorted(_GRAMMAR["prefixes"])
_SMALL_WORDS = {
    "adverbs": ADVERB,
    "circumstances": CIRCUMSTANCE,
    "negations": NEGATION,
    "conjunctions": CONJUNCTION,
    "articles": ARTICLE,
    "ignored": IGNORED,
    "colour_words": IGNORED,
    "having": HAVING,
    "lacking": LACKING,
    "prepositions": PREPOSITION,
    "comparisons": COMPARISON,
    "asides": ASIDE,
    "verbs": VERB,
    "other_taxa": OTHER_TAXON,
    "habitats": HABITAT,
}


def _glossary() -> dict[str, Term]:
    """Where a word is in two lists, the later wins."""
    terms = [Term(kind, word) for key, kind in _SMALL_WORDS.items() for word in _GRAMMAR[key]]
    terms += [Term(ORGAN, word) for key in ("organs", "parts", "regions") for word in _ORGANS[key]]
    terms += [Term(ORGAN, word, "life form") for word in _ORGANS["life_forms"]]
    for kind, name in ((QUALIFIER, "qualifiers"), (STATE, "states")):
        terms += [Term(kind, word, key) for key, words in lists(name).items() for word in words]
    terms += [Term(TO, "to"), Term(OF, "of"), Term(OTHER_TAXON, TAXON_MARK)]
    glossary = {term.text: term for term in terms}
    glossary |= {word: Term(ORGAN, "plant") for word in _ORGANS["plant"]}
    glossary |= {word: glossary[usual] for word, usual in _VARIANTS.items()}
    glossary |= {f"{w}s": Term(ORGAN, w, "duration") for w in ("annual", "biennial", "perennial")}
    marks = zip(",:()[]", ",,()()", strict=True)
    return glossary | {mark: Term(kind, mark) for mark, kind in marks}


_GLOSSARY = _glossary()
_LETTERS = r"[^\W\d_¼-¾⅐-⅞]+"
_WORD = rf"{_LETTERS}(?:(?:[-‐\u00ad]_?(?:\r?\n\s*)?|/(?=or)){_LETTERS})*"
_FEW = r"(?:\d{1,3}|few|many|several)"
_NUMBERED = (
    rf"(?:\(\d+{DASH}?\))?\d{{1,3}}(?:(?:{DASH}|-?\s+(?:or|to)\s+)\s*{_FEW})?"
    rf"(?:\s?[(\[](?:{DASH}|or )?\d+[)\]])?[-‐]\s*(?!(?:or|to)\b){_WORD}"
)
_PHRASE = any_of(word for word in _GLOSSARY if " " in word)
_BEFORE_NUMBER = r"(?=[(\[]?\s?[{\d¼-¾⅐-⅞]|(?:[a-z]+\s+){1,3}(?:ca?\.\s*)?[{\d¼-¾⅐-⅞(])"
_TOKEN = re.compile(
    rf"(?=[^\s_])(?:[,:)\]±&{TAXON_MARK}]|(?=[\d(]){_NUMBERED}|{_BEFORE_NUMBER}{MEASURE}"
    rf"|{_PHRASE}\b(?!-|\s+or\s+less)|{_WORD}|[(\[%=|]|\d+)"
)
_IS_MEASURE = re.compile(MEASURE).fullmatch


def split_terms(clause: str) -> list[str]:
    """The phrases of a clause. Only its first may have a capital and still be a term."""
    phrases: list[str] = _TOKEN.findall(clause)
    if phrases:
        phrases[0] = phrases[0].lower()
    return phrases


class Vocabulary(dict[str, Term]):
    """The term for each phrase of one document."""

    def __init__(self, old_signs: bool) -> None:
        super().__init__()
        self._old_signs = old_signs

    def __missing__(self, phrase: str) -> Term:
        term = self[phrase] = _term(phrase, self._old_signs)
        return term


def singular(noun: str) -> str:
    """A guess, for a noun that the glossary lacks."""
    return re.sub(r"(?<=[^usi])s$|(?<=a)e$", "", re.sub("ies$", "y", noun))


@lru_cache(maxsize=1 << 16)
def _term(phrase: str, old_signs: bool) -> Term:
    if phrase[0].isupper():
        return Term(NAME, phrase)
    text = " ".join(
        re.sub(r"(?<=[-‐])[\s_]+(?![\s_]|or\b|to\b)", "", phrase).replace("_", " ").split()
    )
    text = _NUMERALS.get(text, text)
    if not _IS_MEASURE(text):
        return _word(re.sub(r"--|(?<=\d)-(?=\d)", "–", clean(text)))
    if not (measures := read_measures(text, old_signs)):
        return Term(ASIDE, text)
    return Term(SIZE if measures[0].unit else COUNT, text, measures=measures)


def _word(word: str) -> Term:
    if term := _listed(word) or _listed(word.replace("-", "")):
        return term
    if "-" in word:
        return _compound(word)
    if term := _derived(word):
        return term
    if word.endswith("ly"):
        return Term(ADVERB, word)
    if word.endswith("ing"):
        return Term(PREPOSITION, word)
    return Term(UNKNOWN_ADJECTIVE if word.endswith(_ADJECTIVE_SUFFIXES) else UNKNOWN_NOUN, word)


def _listed(word: str) -> Term | None:
    if word in _GLOSSARY:
        return _GLOSSARY[word]
    for plural, ending in _PLURALS:
        if word.endswith(plural):
            term = _GLOSSARY.get(word.removesuffix(plural) + ending)
            if term and term.kind == ORGAN:
                return term
    return None


def _compound(word: str) -> Term:
    """The last element decides: "corolla-lobes" is an organ, and "lance-ovate" a shape."""
    *others, last = word.split("-")
    head = _word(last) if last else Term(UNKNOWN_NOUN, last)
    if last in _SHAPE_SUFFIXES:
        return Term(STATE, word, "shape")
    if last in _GRAMMAR["colour_words"]:
        return Term(STATE, word, "colour")
    if head.kind == ORGAN and not word[0].isdigit():
        return head if head.character else Term(ORGAN, " ".join([*others, head.text]))
    if head.kind == QUALIFIER and not word[0].isdigit() and head.character != "stage":
        return head._replace(text=word)
    if head.character:
        return Term(STATE, word, head.character)
    if word[0].isdigit() and head.kind == UNKNOWN_ADJECTIVE:
        return Term(STATE, word, "architecture")
    if last in ("forming", "growing"):
        return Term(STATE, word, "habit")
    return Term(head.kind if head.kind in (ADVERB, UNKNOWN_NOUN) else UNKNOWN_ADJECTIVE, word)


def _derived(word: str) -> Term | None:
    bases = [word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
    if word.endswith("ish"):
        bases += [word[:-3], word[:-4], word[:-3] + "e"]
    for base in bases:
        if len(base) > 2 and (term := _GLOSSARY.get(base)) and term.kind in (STATE, QUALIFIER):
            return term._replace(text=word)
    if len(word) > 6 and word.endswith(_SHAPE_SUFFIXES) and word != "uniform":
        return Term(STATE, word, "shape")
    return None
