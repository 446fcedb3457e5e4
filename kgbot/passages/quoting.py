"""Quotations without what typesetters and transcribers put into a text."""

import re

from kgbot.text.folding import clean
from kgbot.text.tokens import INLINE_TAG, MARKS
from kgbot.text.wordlists import word_lists

# An invisible character, which `clean` drops. It stands for one that a quotation leaves out.
_GAP = "\u2060"
_CONJUNCTIONS = "|".join(sorted(word_lists("kgbot.text", "sentences")["conjunctions"]))
_LINE_END_HYPHEN = re.compile(
    rf"[-‐\xad¬⸗](?<=[^\s\d-].)[ \t{_GAP}]*+[\r\n\f][\s{_GAP}]*+(?!(?:{_CONJUNCTIONS})\s)(?=(\w))"
)
# A text with fewer lines than this that end in a hyphen breaks no words, so its hyphens are meant.
_SHARE_OF_BROKEN_LINES = 0.01
_PAIRED = {
    mark: re.compile(rf"{m}(?<![^\W_].)(?![\s{m}])([^{m}]{{1,300}}+)(?<!\s){m}(?![^\W_])")
    for mark, m in zip(MARKS, map(re.escape, MARKS), strict=True)
    if mark != "_"
}
_SIDE_HEADING = re.compile(r"\n(_[^_\n]{1,40}_)\]")
_DASH = re.compile(r"--(?<!---)(?!-)")


def scrubbed(text: str) -> str:
    """The text at the same offsets, with markup and the hyphens of broken words made invisible."""
    text = INLINE_TAG.sub(lambda tag: _GAP * len(tag[0]), text)
    text = _SIDE_HEADING.sub(rf"\n\1{_GAP}", f"\n{text}")[1:].replace("_", _GAP)
    for mark, pair in _PAIRED.items():
        text = pair.sub(rf"{_GAP}\1{_GAP}", text) if mark in text else text
    breaks_words = len(_LINE_END_HYPHEN.findall(text)) > _SHARE_OF_BROKEN_LINES * text.count("\n")

    def closed_up(hyphen: re.Match[str]) -> str:
        # Before a capital the hyphen is the word's own, as in "Stiel-Eiche".
        starts_word = hyphen[1].isupper() and not text[hyphen.start() - 1].isupper()
        stays = hyphen[0][0] != "\xad" and (starts_word or not breaks_words)
        return ("-" * stays).ljust(len(hyphen[0]), _GAP)

    return _DASH.sub(_dash, _LINE_END_HYPHEN.sub(closed_up, text))


def _dash(typed: re.Match[str]) -> str:
    around = typed.string[max(typed.start() - 1, 0) : typed.end() + 1]
    return ("–" if around.replace("--", "").isdigit() else "—") + _GAP


def shown(piece: str) -> str:
    """A piece of a `scrubbed` text as it is quoted. A space at either end stays."""
    return clean("|" + " ".join(f"{piece}|".replace("\n", " ").splitlines()))[1:-1]


def quotation(text: str) -> str:
    """A passage on one line, in today's letters.

    >>> quotation("_Descript._] Die weib-\\nliche Bluͤthe, 1--2 ~Linien~ lang")
    'Descript. Die weibliche Blüthe, 1–2 Linien lang'
    """
    return shown(scrubbed(text)).strip()
