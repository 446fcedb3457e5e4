"""Terms and statements as N-Triples text, which Oxigraph loads far faster than objects."""

import re
import unicodedata
from functools import cache, lru_cache
from json.encoder import encode_basestring
from urllib.parse import quote

from kgbot.graph.vocabulary import expand

# XML cannot hold these, so they would break RDF/XML dumps and XML query results.
_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z]{4})?(-[a-zA-Z]{2}|-[0-9]{3})?")
_ADDRESS = re.compile(r"(https?://[A-Za-z0-9.-]+(?::[0-9]+)?)([/?][^#]*)?(?:#(.*))?")
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")


@cache
def term(name: str) -> str:
    """A term of the vocabulary, by its prefixed name."""
    return f"<{expand('rdf:type' if name == 'a' else name)}>"


def node(iri: str) -> str:
    """An IRI from `Iris`, which needs no escaping."""
    return f"<{iri}>"


def address(url: str | None) -> str | None:
    """A web address from outside as an IRI; None if it is no such address."""
    match = _ADDRESS.fullmatch(_STRAY_PERCENT.sub("%25", url or ""))
    if not match:
        return None
    path, fragment = (quote(part or "", safe="/?:@!$&'()*+,;=%") for part in match.group(2, 3))
    return f"<{match[1]}{path}{fragment and '#'}{fragment}>"


def literal(text: str, language: str | None = None) -> str:
    """JSON's escapes are a subset of those of N-Triples and of SPARQL."""
    fit = text if text.isprintable() else _UNFIT.sub(" ", text)
    return encode_basestring(fit) + _tag(language)


def optional(text: str | None) -> str | None:
    return literal(text) if text else None


def typed(text: str, datatype: str) -> str:
    return f"{literal(text)}^^{term(datatype)}"


def integer(number: int | None) -> str | None:
    return None if number is None else f'"{number}"^^{term("xsd:integer")}'


def decimal(number: float | None, places: int = 6) -> str | None:
    if number is None or number - number != 0:
        return None
    digits = f"{number:.{places}f}".rstrip("0").rstrip(".")
    return f'"{digits}"^^{term("xsd:decimal")}'


@lru_cache(maxsize=1 << 10)
def fraction(value: float) -> str | None:
    """A confidence or a score, to two places."""
    return decimal(round(value, 2))


@lru_cache(maxsize=1 << 10)
def lookup_form(name: str) -> str:
    """A name as `kg:lookupName` holds it: any case, hyphen or hybrid sign gives the same."""
    plain = unicodedata.normalize("NFC", name).casefold().replace("×", " ").replace("-", " ")
    return " ".join(word for word in plain.split() if word != "x")


class Statements(list[str]):
    """Lines of N-Triples, without their line ends."""

    def say(self, subject: str, *pairs: tuple[str, str | None]) -> None:
        """State each (property, value) whose value is not None."""
        for name, value in pairs:
            if value:
                self.append(f"{subject} {term(name)} {value} .")

    def encoded(self) -> bytes:
        return "\n".join([*self, ""]).encode()


@lru_cache(maxsize=256)
def _tag(language: str | None) -> str:
    return f"@{language.lower()}" if language and _LANGUAGE.fullmatch(language) else ""
