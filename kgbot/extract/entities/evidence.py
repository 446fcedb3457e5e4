"""What speaks for a proposed name being a person's or a place's, in its whole document."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbot.extract.entities import features
from kgbot.extract.entities.bounds import telling_word
from kgbot.extract.entities.lexicon import SURE, WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.extract.people.citations import is_citing_verb
from kgbot.extract.places.defaults import default_index
from kgbot.extract.places.names import name_key
from kgbot.extract.places.terms import small_words
from kgbot.inference import Columns
from kgbot.recognize.tagger import Tagged
from kgbot.text.word_types import Indices, lower_case, numbered
from kgbot.text.wordlists import word_lists

_SUREST = 0.9999
_BITS = (
    "TOWN",
    "WELL_KNOWN",
    "LANDMARK",
    "AUTHORITY",
    "AUTHOR",
    "INFLECTED",
    "PLACE_ENDING",
    "COMMON_HEAD",
    "TERM_AFTER",
)
_NEARBY = 30
_UNPROPOSED = 10
_JOINING = frozenset({",", "and", "und", "et", "e", "&", "or", "oder", "u"})
# The kinds of token around a name. From _SMALL on, they are words in lower case.
_OTHER, _NUMBER, _CAPITAL, _STOP, _COMMA, _BRACKET, _APOSTROPHE = range(7)
_SMALL, _VERB, _CITING, _WHO = range(7, 11)
_SIGNS = {".": _STOP, ",": _COMMA, "(": _BRACKET, "[": _BRACKET, "'": _APOSTROPHE}
_IS_ROMAN = re.compile("[IVXL]{2,}|[ivx]+").fullmatch


def entity_evidence(reading: Reading, names: Sequence[Tagged]) -> Columns:
    """A row for each of the names, which must be in text order."""
    firsts, stops, labels, confidences = map(np.array, zip(*names, strict=True))
    tokens, person = reading.tokens, labels == "person"
    confidence = confidences.clip(1 - _SUREST, _SUREST)
    odds = np.log(confidence / (1 - confidence))
    lasts = stops - 1
    longer = np.flatnonzero(lasts > firsts)
    lasts[longer] = [telling_word(reading, names[number]) for number in longer.tolist()]
    spelling, spellings = numbered(reading.spelling(*name[:2]) for name in names)
    keys = list(map(name_key, spellings))
    renown = default_index().renown(set(keys))
    sentences = reading.sentences[firsts]
    titles = reading.bits[firsts - 1] | reading.bits.take(firsts - 2, mode="wrap")
    titled = titles & (features.TITLE | features.FUNCTION) > 0
    columns: dict[str, ArrayLike] = {
        "person_odds": np.where(person, odds, -_UNPROPOSED),
        "place_odds": np.where(person, -_UNPROPOSED, odds),
        "tokens": lasts - firsts + 1,
        "trailing": stops - 1 - lasts,
        "letters": tokens.ends[lasts] - tokens.starts[lasts],
        "capital": np.array([name[0].isupper() for name in spellings])[spelling],
        "capitals": np.array([name.isupper() for name in spellings])[spelling],
        "renown": np.array([renown.get(key, -1) for key in keys])[spelling],
        "opens_sentence": tokens.sentences[sentences] == firsts,
        "sentence_length": np.diff(tokens.sentences)[sentences],
        "titled": titled,
        "text_length": len(tokens),
        "german": [reading.language(at) == "de" for at in firsts.tolist()],
    }
    bits = reading.bits[lasts]
    columns |= {name.lower(): bits & getattr(features, name) > 0 for name in _BITS}
    for shift, language in ((0, "de"), (8, "en")):
        for each in WordClass:
            columns[f"{language}_{each.name.lower()}"] = bits >> shift + 2 * each & SURE
    for name, at in (("first", firsts), ("previous", firsts - 1), ("next", stops)):
        other = reading.bits.take(at, mode="wrap")
        columns[f"{name}_term"] = other & (features.TERM_BEFORE | features.PLACE_NOUN) > 0
        for each in WordClass:
            levels = (other >> shift + 2 * each & SURE for shift in (0, 8))
            columns[f"{name}_{each.name.lower()}"] = np.maximum(*levels)
    for name, chosen in (("people", person), ("places", ~person)):
        before = np.append(0, (confidence * chosen).cumsum())
        around = [firsts.searchsorted(firsts + side * _NEARBY) for side in (-1, 1)]
        columns[f"{name}_near"] = before[around[1]] - before[around[0]] - confidence * chosen
    as_person, as_place = person * confidence, ~person * confidence
    cues = _cues(reading, firsts, stops)
    personal = {"titled": titled, "cited": cues["says"] | cues["on_word_of"], "owns": cues["owns"]}
    return {
        **columns,
        **cues,
        **_plants(reading, firsts),
        **_partners(reading, firsts, stops, as_person, as_place),
        **_elsewhere(reading, firsts, lasts, personal, as_person, as_place),
    }


def _plants(reading: Reading, firsts: Indices) -> Columns:
    """How closely the proposal follows a plant name, as its author would."""
    before = reading.plant_firsts.searchsorted(firsts)
    since = np.minimum(firsts - np.append(-_NEARBY, reading.plant_stops)[before], 5)
    scientific = np.array([False, *(plant.scientific for plant in reading.plants)])[before]
    return {"since_plant": since, "after_scientific": scientific & (since < 3)}


def _cues(reading: Reading, firsts: Indices, stops: Indices) -> dict[str, NDArray[np.bool_]]:
    """The words around a name that tell somebody who is cited from a word of a list or a title."""
    forms, types = reading.tokens.forms, reading.tokens.types
    around = np.stack([firsts - 2, firsts - 1, stops, stops + 1, stops + 2])
    used, kind_of = np.unique(types.take(around, mode="wrap"), return_inverse=True)
    kinds = np.array([_kind(forms[each]) for each in used.tolist()])[kind_of].reshape(around.shape)
    earlier, before, after, later, last = kinds
    return {
        "says": (after == _VERB) | (before == _VERB) | ((later == _VERB) & (after == _SMALL)),
        "on_word_of": (before == _CITING) | (earlier == _CITING),
        "owns": after == _APOSTROPHE,
        "who": (after == _COMMA) & (later == _WHO),
        "dated": (after == _BRACKET) & (later == _NUMBER),
        "number_after": after == _NUMBER,
        "numbered": (after == _STOP) & (later == _NUMBER),
        "number_before": (before == _NUMBER) | ((before == _STOP) & (earlier == _NUMBER)),
        "short_word_after": (after == _STOP) & (last == _STOP),
        "short_word_before": (before == _STOP) & (earlier == _CAPITAL),
        "comma_before": before == _COMMA,
        "bracket_before": before == _BRACKET,
        "word_before": before >= _SMALL,
        "word_after": after >= _SMALL,
    }


@lru_cache(maxsize=1 << 16)
def _kind(form: str) -> int:
    if form.isdigit() or _IS_ROMAN(form):
        return _NUMBER
    cues, word = word_lists("kgbot.extract.people", "words"), form.lower()
    for kind, listed in ((_CITING, cues["citing"]), (_WHO, cues["relatives"])):
        if word in listed:
            return kind
    if form.islower():
        return _VERB if is_citing_verb(form) else _SMALL
    return _CAPITAL if form.isalpha() else _SIGNS.get(form[0], _OTHER)


def _partners(
    reading: Reading,
    firsts: Indices,
    stops: Indices,
    as_person: NDArray[np.float64],
    as_place: NDArray[np.float64],
) -> Columns:
    """What stands just around the name. In a list, it is most likely what its neighbours are."""
    text, starts, ends = reading.tokens.text, reading.tokens.starts, reading.tokens.ends
    before = [reading.word(at - 1).lower() for at in firsts.tolist()]
    after = [reading.word(at) for at in stops.tolist()]
    listed = (firsts[1:] == stops[:-1] + 1) & np.isin(after[:-1], list(_JOINING))
    columns: dict[str, ArrayLike] = {
        f"partner_{label}": np.maximum(
            np.append(0, own[:-1] * listed), np.append(own[1:] * listed, 0)
        )
        for label, own in (("person", as_person), ("place", as_place))
    }
    return columns | {
        "article": list(map(small_words("articles").__contains__, before)),
        "indefinite": list(map(small_words("indefinite").__contains__, before)),
        "locative": list(map(small_words("locatives").__contains__, before)),
        "capital_before": [reading.word(at - 1).istitle() for at in firsts.tolist()],
        "capital_after": list(map(str.istitle, after)),
        "stop_before": [word == "." for word in before],
        "stop_after": [word == "." for word in after],
        "comma_after": [word == "," for word in after],
        "italics_open": [text[at - 1 : at] in "_~*" for at in starts[firsts].tolist()],
        "italics_close": ["_" in text[at : at + 2] for at in ends[stops - 1].tolist()],
        "italics_follow": ["_" in text[at + 2 : at + 4] for at in ends[stops - 1].tolist()],
    }


def _elsewhere(
    reading: Reading,
    firsts: Indices,
    lasts: Indices,
    personal: Mapping[str, NDArray[np.bool_]],
    as_person: NDArray[np.float64],
    as_place: NDArray[np.float64],
) -> Columns:
    """How the document treats the name's last word, in any case and as a genitive, elsewhere.

    `personal` tells for each name whether it is titled, is cited, and owns something.
    """
    tokens = reading.tokens
    lower = lower_case(tokens.forms)
    word_of_type, words = numbered(form.removesuffix("s") for form in lower)
    word_at = word_of_type[tokens.types]
    word = word_at[lasts]
    uses = np.bincount(word_at, minlength=len(words))[word]

    def share_of_names(values: ArrayLike) -> NDArray[np.float64]:
        weights = np.asarray(values, np.float64)
        return np.asarray((np.bincount(word, weights)[word] - weights) / uses)

    def best(values: NDArray[np.float64]) -> NDArray[np.float64]:
        highest = np.zeros(len(words))
        np.maximum.at(highest, word, values)
        return highest[word]

    def share_of_uses(at: Indices) -> NDArray[np.float64]:
        return np.asarray(np.bincount(word_at[at], minlength=len(words))[word] / (uses + 1))

    def after(name: str) -> Indices:
        listed = small_words(name)
        at = reading.among(listed | {each.capitalize() for each in listed})
        return at[at + 1 < len(tokens)] + 1

    in_lower_case = np.fromiter(map(str.__eq__, lower, tokens.forms), np.bool_, len(lower))
    return {
        "uses": uses,
        "as_person": share_of_names(as_person),
        "as_place": share_of_names(as_place),
        "best_as_person": best(as_person),
        "best_as_place": best(as_place),
        "in_full_name": share_of_names(as_person * ((lasts > firsts) | personal["titled"])),
        **{f"often_{name}": share_of_names(own) for name, own in personal.items()},
        "in_lower_case": share_of_uses(np.flatnonzero(in_lower_case[tokens.types])),
        "after_article": share_of_uses(after("articles")),
        "after_locative": share_of_uses(after("locatives")),
        "in_plant_name": share_of_uses(reading.plant_stops - 1),
        "before_stop": share_of_uses(np.maximum(reading.among({"."}) - 1, 0)),
    }
