"""The text between mentions, reduced to one symbol a word or mark, for the grammar of name pairs.

Listed words have their symbols in `data/pairs.toml`. Any other words are `w`, numbers `d`, a line
break `n` and a blank line `p`. Brackets, commas and the like stand for themselves.
"""

import re
from functools import lru_cache

from kgbot.records import Mention
from kgbot.text.wordlists import word_lists

EDGE = 48

_TOKEN = re.compile(r"</?\w+>|[^\W_]+|\n\s*\n|[\n\t()\[\],;:.!?=/&×–—-]")
_SYMBOLS = {
    **{mark: mark for mark in "(),;:.=&"},
    **dict.fromkeys("\t–—-", ":"),
    **dict.fromkeys("!?", "."),
    "[": "(",
    "]": ")",
    "/": "o",
    "\n": "n",
    "×": "w",
    **{word: s for s, words in word_lists("kgbot.extract", "pairs").items() for word in words},
}
# The full stop of "syn." or "bzw." ends nothing.
_NEEDLESS = re.compile(r"(?<=[=o&f])\.|(?<=w)w+|(?<=:):+")


@lru_cache(maxsize=1 << 14)
def symbols(gap: str) -> str:
    tokens = _TOKEN.findall(gap.lower())
    return _NEEDLESS.sub("", "".join([_SYMBOLS.get(token) or _unlisted(token) for token in tokens]))


def _unlisted(token: str) -> str:
    if token.isalpha():
        return "w"
    if token[0] == "<":
        return ""
    return "p" if token[0] == "\n" else "d"


def name_end(text: str, mention: Mention) -> int:
    """Where a mention ends with what its span leaves out: author, cultivar, qualifier, act."""
    end = mention.end
    for addition in (mention.qualifier, mention.cultivar, mention.authorship, mention.act):
        if addition:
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
