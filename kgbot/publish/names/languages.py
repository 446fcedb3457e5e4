"""The code of a language as each service wants it. A catalogue may give "sv" or "swe"."""

from langcodes import Language

from kgbot.text.wordlists import word_lists


def two_letter_code(code: str) -> str:
    """The code of ISO 639-1; for a language that has none, the code as it is."""
    short = Language.get(code).language or code
    # The library follows Unicode in taking Tagalog for Filipino.
    return "tl" if short == "fil" else short if len(code) > len(short) else code


def three_letter_code(code: str) -> str:
    """The code of ISO 639-3, as ColDP wants it; an unknown one stays as it is."""
    try:
        return Language.get(two_letter_code(code), normalize=False).to_alpha3()
    except LookupError:
        return code


def wikidata_code(code: str) -> str | None:
    """None where Wikidata may refuse the language, and with it the whole statement."""
    short = two_letter_code(code)
    is_known = (
        len(short) == 2 or short in word_lists("kgbot.publish", "names")["wikidata_languages"]
    )
    return short if is_known else None
