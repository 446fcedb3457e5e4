"""What speaks for and against each proposed name, in its whole document.

The network reads a few words around a name. A forest weighs its verdict with the rest: how the
document uses that word elsewhere, whether other names are near, and what the tables list.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbot.inference import Columns
from kgbot.recognize import features
from kgbot.recognize.names import Name
from kgbot.recognize.tagger import Bits, Mask
from kgbot.text.sentences import Gap
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import Indices, lower_case, numbered

# More of each of these can only speak for a name.
TRENDS = dict.fromkeys(
    ("network", "elsewhere", "tagged_share", "names_12", "names_100", "names_1000", "density"), 1
)

_BITS = {
    name.lower(): getattr(features, name)
    for name in (
        *("GENUS", "EPITHET", "FOREIGN", "HIGHER_RANK", "VERNACULAR", "RESPELT", "EVERYDAY"),
        *("LATIN", "CAPITAL", "BINOMIAL", "PHRASE", "IN_PHRASE", "MARK_BEFORE"),
    )
}
_REACHES = (12, 100, 1000)
_FAR = 30
_SUREST = 0.9999


def name_evidence(
    names: Sequence[Name],
    likely: Mask,
    tokens: Tokens,
    bits: Bits,
    languages: Sequence[str],
    ordinary: Callable[[str], bool],
) -> Columns:
    """A row for each name, which must be in text order.

    `likely` marks those that the network or a table found; the rest are mere possibilities.
    `ordinary` tells the words of everyday language.
    """
    firsts = np.array([name.first for name in names], np.intp)
    lasts = np.array([name.stop - 1 for name in names], np.intp)
    confidence = np.array([name.confidence for name in names]).clip(1 - _SUREST, _SUREST)
    spelling, spellings = numbered(name.parsed.name.lower() for name in names)
    sentences = tokens.sentence_of(firsts)
    columns: dict[str, ArrayLike] = {
        "network": np.log(confidence / (1 - confidence)),
        "likely": likely,
        "tokens": lasts - firsts + 1,
        "letters": tokens.ends[lasts] - tokens.starts[lasts],
        "opens_sentence": tokens.sentences[sentences] == firsts,
        "sentence_length": np.diff(tokens.sentences)[sentences],
        "other_language": [languages[at] not in features.LANGUAGES for at in sentences.tolist()],
        "german": [name.label.startswith("de_") for name in names],
        "old_latin": [name.label.startswith("la_") for name in names],
        "ordinary": np.array([ordinary(s.rpartition(" ")[2]) for s in spellings])[spelling],
        "hyphen_before": (bits[firsts - 1] & features.HYPHEN > 0) & (firsts > 0),
        "hyphen_after": bits.take(lasts + 1, mode="clip") & features.HYPHEN > 0,
        "ends_in_hyphen": [name.parsed.name.endswith("-") for name in names],
        "capitals": [tokens.text[at : at + 3].isupper() for at in tokens.starts[firsts].tolist()],
        "gap_before": np.where(firsts, tokens.gaps[firsts], Gap.PARAGRAPH),
        "gap_after_sentence": np.append(tokens.gaps, Gap.PARAGRAPH)[
            tokens.sentences[sentences + 1]
        ],
        "length": len(tokens),
        "binomials": np.count_nonzero(bits & features.BINOMIAL) / len(tokens),
    }
    for side, own in (("first", bits[firsts]), ("last", bits[lasts])):
        columns |= {f"{side}_{name}": own & bit > 0 for name, bit in _BITS.items()}
    species = firsts[likely & np.array([name.epithet is not None for name in names])]
    until = np.append(species, len(tokens) + _FAR)[species.searchsorted(lasts, "right")] - lasts
    since = firsts - np.append(-_FAR, species)[species.searchsorted(firsts)]
    return {
        **columns,
        "until_species": np.minimum(until, _FAR),
        "since_species": np.minimum(since, _FAR),
        **_scientific(names, likely),
        **_elsewhere(spelling, confidence, likely, lasts, tokens),
        **_company(firsts, lasts, spelling, likely, len(tokens)),
    }


def _scientific(names: Sequence[Name], likely: Mask) -> Columns:
    genus, genera = numbered(name.genus or "" for name in names)
    species = {
        (number, name.epithet)
        for number, name, sure in zip(genus.tolist(), names, likely.tolist(), strict=True)
        if name.epithet and sure
    }
    return {
        "scientific": np.array(list(map(bool, genera)))[genus],
        "abbreviated": np.array([word.endswith(".") for word in genera])[genus],
        "epithet": [name.epithet is not None for name in names],
        "author": [bool(name.parsed.authorship or name.parsed.act) for name in names],
        "species_of_genus": np.bincount([n for n, _ in species], minlength=len(genera))[genus],
    }


def _elsewhere(
    spelling: Indices, confidence: NDArray[np.float64], likely: Mask, lasts: Indices, tokens: Tokens
) -> Columns:
    """How the other occurrences of the name, and of its last word in any case, are tagged."""
    others = np.bincount(spelling)[spelling] - 1
    lower = lower_case(tokens.forms)
    word_of_type, words = numbered(lower)
    of_type = np.bincount(tokens.types, minlength=len(lower))
    in_lower_case = np.fromiter(map(str.__eq__, lower, tokens.forms), np.bool_, len(lower))
    word = word_of_type[tokens.types[lasts]]
    uses = np.bincount(word_of_type, of_type)[word]
    tagged = np.bincount(word, likely, len(words))[word] - likely
    return {
        "others": others,
        "elsewhere": (np.bincount(spelling, confidence)[spelling] - confidence + 0.5)
        / (others + 1),
        "word_uses": uses,
        "tagged_share": (tagged + 0.5) / uses,
        "lower_case_share": np.bincount(word_of_type, of_type * in_lower_case)[word] / uses,
    }


def _company(
    firsts: Indices, lasts: Indices, spelling: Indices, likely: Mask, length: int
) -> Columns:
    """How many other names are near. A character's name is no company for itself."""
    starts, ends = firsts[likely], lasts[likely]
    stride = length + 2 * max(_REACHES)
    alike, own = np.sort(spelling[likely] * stride + starts), spelling * stride + firsts
    columns: dict[str, ArrayLike] = {
        "density": (len(starts) - np.bincount(spelling, likely)[spelling]) / length,
        "since_name": firsts - np.append(-length - 99, ends)[ends.searchsorted(firsts)],
        "until_name": np.append(starts, 2 * length + 99)[starts.searchsorted(lasts, "right")]
        - lasts,
    }
    for reach in _REACHES:
        near = starts.searchsorted(firsts + reach) - starts.searchsorted(firsts - reach)
        near -= alike.searchsorted(own + reach) - alike.searchsorted(own - reach)
        columns[f"names_{reach}"] = near / min(length, 2 * reach)
    return columns
