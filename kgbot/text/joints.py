"""Where characters that look like a break join a token, and the tokens of a lone name."""

import re

from kgbot.text.folding import INVISIBLE
from kgbot.text.wordlists import word_lists

MARKS = "_*~+=#$"
_CONJUNCTIONS = "|".join(sorted(word_lists("kgbot.text", "sentences")["conjunctions"]))
_A = r"[^\W\d_¹²³⁰-⁹¼-¾]"
_HYPHEN = "[-‐\u00ad¬⸗]"
_NEXT_LINE = rf"[ \t{MARKS}]{{0,9}}+[\r\n\f][\s{MARKS}]{{0,400}}+"
# Runs that are one token, or belong to the word around them. Each starts at one of a few
# characters and looks behind from there, which lets the search skip the letters.
JOINT = re.compile(
    rf"[-‐¬⸗{INVISIBLE}´'’.,+=0-9](?!(?<=[.,])\s)(?:"
    rf"(?P<word>(?<={_A}{_HYPHEN}){_NEXT_LINE}(?!(?:{_CONJUNCTIONS})\s)(?=[a-zß-ÿſœ])"
    rf"|(?<=[A-Z]{{2}}{_HYPHEN}){_NEXT_LINE}(?=[A-Z]{{2}})"
    rf"|(?<={_A}[{INVISIBLE}´0-9])[{INVISIBLE}]*+(?={_A}))"
    r"|(?P<own>(?<=['’])s\b|(?<=-)-++|(?<=\.)\.++|(?<= [+=])(?= ))"
    r"|(?P<number>(?<=\d[.,])(?=\d)))"
)
NO_PART_OF_WORD = re.compile(rf"{_HYPHEN}{_NEXT_LINE}|[{INVISIBLE}´]")
_IS_ORDINARY = re.compile("[A-Za-zÄÖÜäöüßéè0-9(),.&'× -]+").fullmatch
_ORDINARY_TOKEN = re.compile("( *)([A-Za-zÄÖÜäöüßéè]+|[0-9]+|[^ ])")


def few_words(text: str) -> tuple[list[str], list[bool]]:
    """The forms of `tokenize`, and whether each is glued to the one before it.

    For a lone name, setting up the arrays would take twenty times as long as this.
    """
    if _IS_ORDINARY(text) and not JOINT.search(text):
        found = _ORDINARY_TOKEN.findall(text.strip())
        return [word for _, word in found], [not space for space, _ in found]
    from kgbot.text.tokens import tokenize  # numpy is slow to import.

    tokens = tokenize(text)
    return tokens.words(0, len(tokens)), (tokens.gaps == 0).tolist()
