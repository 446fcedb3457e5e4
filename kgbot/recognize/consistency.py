"""Find a document's names again elsewhere in it: unchanged, or abbreviated."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from kgbot.names.parser import ParsedName
from kgbot.recognize.features import CAPITAL, HYPHEN, INITIAL, STOP, WORD
from kgbot.recognize.names import SPECIES, Name
from kgbot.recognize.spans import filled, touching
from kgbot.recognize.tagger import Bits, Tagged
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import nonzero

Words = tuple[str, ...]

_SURE = 0.7


def other_occurrences(spans: Sequence[Tagged], tokens: Tokens, bits: Bits) -> Sequence[Tagged]:
    """The places where the words of a sure name stand untagged. Their confidence is 0."""
    sure = {tuple(tokens.words(s.first, s.stop)): s for s in spans if s.confidence >= _SURE}
    firsts = tokens.places_of({words[0] for words in sure}) if sure else []
    if len(firsts) == len(sure):  # As in most short texts, none recurs.
        return ()
    taken = {at for span in spans for at in range(span.first, span.stop)}
    found = _occurrences(sure, filterfalse(taken.__contains__, firsts), tokens.spelt, bits)
    return [span for span in filled((), found) if not touching(spans, span)]


def _occurrences(
    examples: dict[Words, Tagged], firsts: Iterable[int], spelt: list[str], bits: Bits
) -> Iterator[Tagged]:
    """The longest of these names at each of `firsts` that no hyphen joins to another word."""
    hyphens = set(nonzero(bits & HYPHEN > 0).tolist())
    beginnings = {words[:2] for words in examples}
    lengths = sorted(set(map(len, examples)), reverse=True)
    for first in firsts:
        ahead = tuple(spelt[first : first + lengths[0]])
        if first - 1 in hyphens or beginnings.isdisjoint((ahead[:1], ahead[:2])):
            continue
        for length in lengths:
            example = examples.get(ahead[:length])
            if example and length <= len(ahead) and first + length not in hyphens:
                yield Tagged(first, first + length, example.label, 0.0)
                break


def abbreviated_species(spans: Sequence[Tagged], tokens: Tokens, bits: Bits) -> Iterator[Tagged]:
    """Each "G. intraradices" of a document that has "Glomus intraradices", listed or not."""
    if all(span.label != SPECIES for span in spans):
        return
    likely = nonzero(
        (bits[:-2] & INITIAL > 0) & (bits[1:-1] & STOP > 0) & (bits[2:] & (WORD | CAPITAL) == WORD)
    )
    tagged = {span.first for span in spans} if len(likely) else ()
    initials = [at for at in likely.tolist() if at not in tagged]
    spelt = {
        (words[0][0], words[1]): span.confidence
        for span in (spans if initials else ())
        if span.label == SPECIES and len(words := tokens.words(span.first, span.stop)) > 1
    }
    for at in initials:
        initial, _, epithet = tokens.words(at, at + 3)
        if confidence := spelt.get((initial, epithet)):
            yield Tagged(at, at + 3, SPECIES, confidence)


def defined_abbreviations(names: Sequence[Name], tokens: Tokens) -> Iterator[Name]:
    """Each "WS" from "Withania somnifera (WS)" on, as that name."""
    defined: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        after = tokens.words(name.extent, name.extent + 3)
        if (
            len(after) == 3
            and after[0] == "("
            and after[2] == ")"
            and _abbreviates(after[1], name.parsed.name)
        ):
            defined[after[1]].append(name)
    if not defined:
        return
    taken = {at for name in names for at in range(name.first, name.extent)}
    for at in tokens.places_of(defined.keys()):
        definitions = defined[tokens.spelt[at]]
        latest = bisect_left(definitions, at, key=lambda name: name.first) - 1
        if latest >= 0 and at not in taken:
            name = definitions[latest]
            yield replace(
                name, first=at, stop=at + 1, extent=at + 1, parsed=ParsedName(name.parsed.name)
            )


def _abbreviates(short: str, name: str) -> bool:
    """Capitals that the name holds in this order, beginning with its first."""
    letters = iter(name.upper())
    plausible = 1 < len(short) < 6 and short.isupper() and short[0] == name[0].upper()
    return plausible and all(letter in letters for letter in short)
