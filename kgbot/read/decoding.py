"""Bytes to text."""

from charset_normalizer import from_bytes

from kgbot.errors import InputError


def decode(data: bytes, code_page: str = "cp1252") -> str:
    """The text of a Unicode or Windows-1252 (so Latin-1) file, less its BOM.

    `code_page` replaces Windows-1252 where a format declares another.
    """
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
            "Windows-1252 or UTF-16 with a byte-order mark."
        )
    if match.encoding == "cp1252":
        from ftfy.fixes import decode_inconsistent_utf8

        if decode_inconsistent_utf8(text) != text:
            raise InputError(
                "it is neither UTF-8 nor Windows-1252 throughout; it may be cut short or "
                "pasted together, so check its accents and save it as UTF-8."
            )
    return text
