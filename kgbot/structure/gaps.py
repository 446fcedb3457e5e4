"""The text between mentions, reduced to one symbol a word or mark, for the grammar of name pairs.

Listed words have their symbols in `data/pairs.toml`. Any other words are `w`, numbers `d`, a line
break `n` and a blank line `p`. Brackets, commas and the like stand for themselves.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat

from kgbot.records import Mention
from kgbot.text.wordlists import word_lists

EDGE = 48

_TOKEN = re.compile(r"[^\W\d_]+|</?\w+>|[\d\n\t()\[\],;:.!?=/&×–—-]")
_WORDS = word_lists("kgbot.structure", "pairs")
_SYMBOLS = {
    **{mark: mark for mark in "(),;:.=&"},
    **dict.fromkeys("0123456789", "d"),
    **dict.fromkeys("\t–—-", ":"),
    **dict.fromkeys("!?", "."),
    **{f"<{slash}{tag}>": "" for slash in ("", "/") for tag in ("i", "b", "em", "strong")},
    "[": "(",
    "]": ")",
    "/": "o",
    "\n": "n",
    **{word: symbol for symbol, words in _WORDS.items() for word in words},
}
_NAMING_WORDS = frozenset(
    word + colon for symbol in "kma" for word in _WORDS[symbol] for colon in ("", ":")
)
# Repeats count once, and the full stop of "syn." or "bzw." ends nothing.
_NEEDLESS = re.compile(r"\.(?<=[=o&f].)|w(?<=ww)w*|d(?<=dd)d*|:(?<=::):*|[np](?<=p.)[np]*")


@lru_cache(maxsize=1 << 14)
def symbols(gap: str) -> str:
    written = "".join(map(_SYMBOLS.get, _TOKEN.findall(gap.lower()), repeat("w")))
    return _NEEDLESS.sub("", written.replace("nn", "p"))


def could_name(words: Iterable[str]) -> bool:
    return not _NAMING_WORDS.isdisjoint(words)


def name_end(text: str, mention: Mention) -> int:
    """Where a mention ends with what its span leaves out: author, cultivar, qualifier, act."""
    end = mention.end
    additions = mention.qualifier, mention.cultivar, mention.authorship, mention.act
    for addition in filter(None, additions):
        last_word = addition.rpartition(" ")[2]
        earliest = end + max(0, len(addition.replace(" ", "")) - len(last_word) - 2)
        found = text.find(last_word, earliest, end + len(addition) + 12)
        if found >= 0:
            end = found + len(last_word)
    return end


def before(text: str, start: int, limit: int) -> str:
    """The symbols that lead up to `start`, looking no further back than `limit`."""
    edge = text[max(limit, start - 4 * EDGE) : start]
    words = edge.rstrip(" _*~+#")
    opening = "p" if start == len(edge) and len(words) <= EDGE else "w"
    return opening + symbols(words[-EDGE:])


def after(text: str, end: int) -> str:
    return symbols(text[end : end + EDGE]) + ("p" if end + EDGE >= len(text) else "")
