"""Bytes to text."""

import re
from contextlib import suppress

from kgbot.errors import InputError

# How Mac Roman's é, ü, ä, ß and ö come out in Windows-1252: "LŠrche", "Wei§dorn", "Fšhre".
_MAC_ROMAN = re.compile(
    r"[ŽŸŠ](?:(?<=[a-z].)|(?<=[A-Z].)[a-z])|§(?<=[a-z].)[a-z]|š(?<=[^\Waeiouyr].)[^\Waeiouy]"
)
# How UTF-8 comes out in Windows-1252: "GÃ¤nse", "Å¿ie", "â€™", a byte-order mark, or two letters
# of another script.
_UTF_8 = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|[\xc4\xc5\xcc\xcd](?:(?<=[a-z].)[\x80-\xbf]|[\x80-\xbf][a-z])"
    rb"|\xe2[\x80-\xbf]{2}|\xef\xbb\xbf|(?:[\xc4-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){2}"
)


def decode(data: bytes, code_page: str = "cp1252") -> str:
    """The text of a Unicode or Windows-1252 (so Latin-1) file, less its BOM.

    `code_page` replaces Windows-1252 where a format declares another.
    """
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff")
    from charset_normalizer import from_bytes

    # With a sample of one byte, the first encoding that fits the whole file wins. Larger samples
    # are judged by how much they look like prose, which takes UTF-8 "5 ×" for Windows-1252.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", code_page],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            "it is a binary file, or text that is damaged or in another encoding than UTF-8, "
            "Windows-1252 or UTF-16 with a byte-order mark, such as Mac Roman; save it as UTF-8."
        )
    if match.encoding == "cp1252":
        if _UTF_8.search(data):
            raise InputError(
                "it is neither UTF-8 nor Windows-1252 throughout; it may be cut short or "
                "pasted together, so check its accents and save it as UTF-8."
            )
        if sign := _MAC_ROMAN.search(text):
            around = " ".join(text[max(0, sign.start() - 10) : sign.end() + 10].split())
            raise InputError(
                f'it seems to be in the Mac Roman encoding ("{around}"); '
                'save it as UTF-8, which in Excel is "CSV UTF-8".'
            )
    return text
