"""The licence that users give their dataset."""

from kgbot.errors import UsageError
from kgbot.graph.ntriples import address

_COMMONS = "https://creativecommons.org/"
_KNOWN = {
    "CC0": f"{_COMMONS}publicdomain/zero/1.0/",
    **{
        f"CC-{terms.upper()}": f"{_COMMONS}licenses/{terms}/4.0/"
        for terms in ("by", "by-sa", "by-nc", "by-nc-sa", "by-nd", "by-nc-nd")
    },
}


def licence_address(given: str) -> str:
    """The address of a licence that is given by its address or as "CC0", "CC BY-SA 4.0" and so on.

    >>> licence_address("cc by 4.0")
    'https://creativecommons.org/licenses/by/4.0/'
    """
    name = "-".join(given.upper().split())
    name = name.removesuffix("-1.0" if name.startswith("CC0") else "-4.0")
    if name not in _KNOWN and not address(given):
        raise UsageError(
            f"The licence {given!r} must be its http(s) address, or one of {', '.join(_KNOWN)}."
        )
    return _KNOWN.get(name, given)
