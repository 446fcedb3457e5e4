"""Whether two author citations can be the same."""

import re
from functools import cache, lru_cache

from kgbot.backbone.lists import word_lists
from kgbot.text.folding import name_words

_BETWEEN_AUTHORS = re.compile(r"[(),&;:]|\b(?:ex|et|in|and|und)\b")
_DISCLAIMED = re.compile(r"\b(?:non|nec|nom\.).*")


def same_author(one: str, other: str) -> bool:
    """True if any surname agrees, abbreviated or not: old floras often cite only one of several.

    >>> same_author("(L.) H.Karst.", "Karsten"), same_author("L.", "Lam.")
    (True, False)
    """
    return one == other or any(
        _abbreviates(a, b) or _abbreviates(b, a) for a in _surnames(one) for b in _surnames(other)
    )


def _abbreviates(short: str, long: str) -> bool:
    return short == long or (len(short) > 1 and long.startswith(short))


@cache
def _usual_forms() -> dict[str, str]:
    return {form: forms[0] for forms in word_lists("authors")["forms"] for form in forms}


@lru_cache(maxsize=50_000)
def _surnames(citation: str) -> tuple[str, ...]:
    particles = word_lists("authors")["no_surnames"]
    surnames = []
    for author in _BETWEEN_AUTHORS.split(_DISCLAIMED.sub("", citation)):
        words = name_words(author.replace(".", " "))
        words = [word for word in words if word.isalpha() and word not in particles]
        if words:
            surname = "".join(words) if "".join(words) in _usual_forms() else words[-1]
            surnames.append(_usual_forms().get(surname, surname))
    return tuple(surnames)
