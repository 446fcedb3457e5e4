"""What speaks for and against each proposed name, in its whole document.

The network reads a few words around a name. A forest weighs its verdict with the rest: how the
document uses that word elsewhere, whether other names are near, and what the tables list.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbot.inference import Columns
from kgbot.recognize import features
from kgbot.recognize.names import Name
from kgbot.recognize.tagger import Bits, Mask
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices, lower_case, nonzero, numbered

# More of each of these can only speak for a name.
TRENDS = dict.fromkeys(
    (
        "network",
        "elsewhere",
        "tagged_share",
        "names_12",
        "names_100",
        "names_1000",
        "density",
        "company_elsewhere",
    ),
    1,
)

_BITS = {
    name.lower(): getattr(features, name)
    for name in (
        *("GENUS", "EPITHET", "FOREIGN", "HIGHER_RANK", "VERNACULAR", "RESPELT", "EVERYDAY"),
        *("LATIN", "CAPITAL", "BINOMIAL", "PHRASE", "IN_PHRASE", "MARK_BEFORE"),
    )
}
_MASKS = np.array(list(_BITS.values()), np.uint32)[:, None]
_REACHES = (12, 100, 1000)
_FAR, _BEYOND = 30, 99
_UNLIKELY, _SUREST = 0.5, 0.9999


def name_evidence(
    proposed: Sequence[Sequence[Name]],
    likely: Mask,
    tokens: Tokens,
    bounds: Indices,
    bits: Bits,
    languages: Sequence[str],
    ordinary: Callable[[str], bool],
) -> Columns:
    """A row for each of the names that are `proposed` for each text, in text order.

    Text `i` has the `tokens` from `bounds[i]` to `bounds[i + 1]`, and is no evidence on another.
    `likely` marks the names that the network or a table found; the rest are mere possibilities.
    `ordinary` tells the words of everyday language.
    """
    names = list(chain.from_iterable(proposed))
    text = np.arange(len(proposed)).repeat(list(map(len, proposed)))
    opening, closing = bounds[text], bounds[text + 1]
    firsts = opening + np.array([name.first for name in names], np.intp)
    lasts = opening + np.array([name.stop - 1 for name in names], np.intp)
    confidence = np.array([name.confidence for name in names]).clip(1 - _SUREST, _SUREST)
    spelling, spellings = numbered(name.parsed.name.lower() for name in names)
    sentences = tokens.sentence_of(firsts)
    begins, ends = tokens.sentences[sentences], tokens.sentences[sentences + 1]
    binomials = nonzero(bits & features.BINOMIAL > 0).searchsorted([opening, closing])
    columns: dict[str, ArrayLike] = {
        "network": np.log(confidence / (1 - confidence)),
        "likely": likely,
        "tokens": lasts - firsts + 1,
        "letters": tokens.ends[lasts] - tokens.starts[lasts],
        "opens_sentence": begins == firsts,
        "sentence_length": ends - begins,
        "other_language": [languages[at] not in features.LANGUAGES for at in sentences.tolist()],
        "german": [name.label.startswith("de_") for name in names],
        "old_latin": [name.label.startswith("la_") for name in names],
        "ordinary": np.array([ordinary(s.rpartition(" ")[2]) for s in spellings])[spelling],
        "hyphen_before": (bits[firsts - 1] & features.HYPHEN > 0) & (firsts > opening),
        "hyphen_after": bits[np.minimum(lasts + 1, closing - 1)] & features.HYPHEN > 0,
        "ends_in_hyphen": [name.parsed.name.endswith("-") for name in names],
        "capitals": [tokens.text[at : at + 3].isupper() for at in tokens.starts[firsts].tolist()],
        "gap_before": np.where(firsts > opening, tokens.gaps[firsts], Gap.PARAGRAPH),
        "gap_after_sentence": np.where(
            ends < closing, tokens.gaps.take(ends, mode="clip"), Gap.PARAGRAPH
        ),
        "length": closing - opening,
        "binomials": (binomials[1] - binomials[0]) / (closing - opening),
    }
    for side, own in (("first", bits[firsts]), ("last", bits[lasts])):
        columns |= zip((f"{side}_{name}" for name in _BITS), own & _MASKS > 0, strict=True)
    spelling = _in_texts(spelling, text)
    # Here the texts lie further apart than anything reaches.
    apart = text * 2 * (len(tokens) + max(_REACHES))
    return {
        **columns,
        **_scientific(names, likely, text, firsts + apart, lasts + apart),
        **_elsewhere(spelling, confidence, likely, lasts, tokens, bounds),
        **_company(
            firsts + apart, lasts + apart, spelling, likely, opening + apart, closing + apart
        ),
    }


def _in_texts(numbers: Indices, text: Indices) -> Indices:
    """The same things, with other numbers in each text."""
    return (
        np.unique(numbers * (text[-1] + 1) + text, return_inverse=True)[1] if text[-1] else numbers
    )


def _scientific(
    names: Sequence[Name], likely: Mask, text: Indices, firsts: Indices, lasts: Indices
) -> Columns:
    spelling, genera = numbered(name.genus or "" for name in names)
    genus = _in_texts(spelling, text)
    has_epithet = np.array([name.epithet is not None for name in names])
    species = {
        (number, name.epithet)
        for number, name, sure in zip(genus.tolist(), names, likely.tolist(), strict=True)
        if name.epithet and sure
    }
    starts = firsts[likely & has_epithet]
    until = np.append(starts, lasts[-1] + _FAR)[starts.searchsorted(lasts, "right")] - lasts
    since = firsts - np.append(-_FAR, starts)[starts.searchsorted(firsts)]
    return {
        "until_species": np.minimum(until, _FAR),
        "since_species": np.minimum(since, _FAR),
        "scientific": np.array(list(map(bool, genera)))[spelling],
        "abbreviated": np.array([word.endswith(".") for word in genera])[spelling],
        "epithet": has_epithet,
        "author": [bool(name.parsed.authorship or name.parsed.act) for name in names],
        "species_of_genus": np.bincount([n for n, _ in species], minlength=len(names))[genus],
    }


def _elsewhere(
    spelling: Indices,
    confidence: NDArray[np.float64],
    likely: Mask,
    lasts: Indices,
    tokens: Tokens,
    bounds: Indices,
) -> Columns:
    """How the other occurrences of the name, and of its last word in any case, are tagged."""
    others = np.bincount(spelling)[spelling] - 1
    lower = lower_case(tokens.forms)
    word_of_type, words = numbered(lower)
    in_lower_case = np.fromiter(map(str.__eq__, lower, tokens.forms), np.bool_, len(lower))
    is_last = np.bincount(word_of_type[tokens.types[lasts]], minlength=len(words)) > 0
    at = nonzero(is_last[word_of_type].take(tokens.types))
    word_at = _in_texts(word_of_type[tokens.types[at]], bounds.searchsorted(at, "right") - 1)
    word = word_at[at.searchsorted(lasts)]
    uses = np.bincount(word_at)[word]
    tagged = np.bincount(word, likely)[word] - likely
    return {
        "others": others,
        "elsewhere": (np.bincount(spelling, confidence)[spelling] - confidence + 0.5)
        / (others + 1),
        "word_uses": uses,
        "tagged_share": (tagged + 0.5) / uses,
        "doubted_share": np.bincount(spelling, confidence < _UNLIKELY)[spelling] / (others + 1),
        "lower_case_share": np.bincount(word_at, in_lower_case[tokens.types[at]])[word] / uses,
    }


def _company(
    firsts: Indices,
    lasts: Indices,
    spelling: Indices,
    likely: Mask,
    opening: Indices,
    closing: Indices,
) -> Columns:
    """How many other names are near. A character's name is no company for itself."""
    starts, ends, length = firsts[likely], lasts[likely], closing - opening
    stride = closing[-1] + 2 * max(_REACHES)
    alike, own = np.sort(spelling[likely] * stride + starts), spelling * stride + firsts
    in_text = starts.searchsorted(closing) - starts.searchsorted(opening)
    before = np.append(-1, ends)[ends.searchsorted(firsts)]
    after = np.append(starts, stride)[starts.searchsorted(lasts, "right")]
    reaches = np.array(_REACHES)[:, None]
    near = starts.searchsorted(firsts + reaches) - starts.searchsorted(firsts - reaches)
    near -= alike.searchsorted(own + reaches) - alike.searchsorted(own - reaches)
    shares = near / np.minimum(length, 2 * reaches)
    # A word that has another sense in this book is seldom among other names.
    others = np.bincount(spelling)[spelling] - 1
    in_company = near[0] > 0
    usual = (np.bincount(spelling, in_company)[spelling] - in_company + 0.5) / (others + 1)
    return {
        "company_elsewhere": usual,
        "density": (in_text - np.bincount(spelling, likely)[spelling]) / length,
        "since_name": firsts - np.where(before >= opening, before, opening - length - _BEYOND),
        "until_name": np.where(after < closing, after, closing + length + _BEYOND) - lasts,
        **{f"names_{reach}": share for reach, share in zip(_REACHES, shares, strict=True)},
    }
