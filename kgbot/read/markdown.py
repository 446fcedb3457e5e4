"""Markdown. The text stays as typed, so that offsets point into the file; the markup is ignored."""

import re
from collections.abc import Iterator

import yaml
from msgspec.structs import replace

from kgbot.read import fields, transcription
from kgbot.read.catalogue import record_values
from kgbot.read.decoding import decode
from kgbot.records import Document, Span

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\r?$", re.S | re.M)
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
_MARKUP = re.compile(
    r"<!--(?:(?!<!--).){0,5000}?-->"
    r"|\[\^[^\[\]\s]{1,30}\]:?|^ {0,3}\[[^\[\]\n]{1,100}\]: +\S+|^ {0,3}>[> ]*|`+"
    r"|!?\[(?=[^\[\]]{0,300}\]\()|\]\((?:[^()\s]|\([^()\s]*\)){0,2000}(?: \"[^\"\n]*\")?\)",
    re.DOTALL | re.MULTILINE,
)


def read(data: bytes, key: str) -> Iterator[Document]:
    typed = decode(data)
    text = transcription.evened(typed)
    stated, start = _front_matter(text)
    ignored = [Span(0, start)] if start else []
    ignored += [Span(*match.span()) for match in _MARKUP.finditer(text, start)]
    heading = _HEADING.search(text, start)
    document = fields.described(
        Document(key, typed),
        title=re.sub(r"[*_#]", "", stated.get("title") or (heading[1] if heading else "")),
        authors=fields.split_authors(stated.get("authors")),
        date=stated.get("date"),
        language=stated.get("language"),
        identifier=fields.find_doi(stated.get("doi", stated.get("identifier"))),
    )
    yield transcription.marked(replace(document, ignored=tuple(ignored)))


def _front_matter(text: str) -> tuple[dict[str, str], int]:
    """The fields of a YAML block at the top, and where it ends."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, 0
    try:
        # Aliases can make a few lines stand for gigabytes.
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(match[1])):
            return {}, 0
        record = yaml.load(match[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}, 0
    values = record_values(record) if isinstance(record, dict) else {}
    return values, match.end() if values else 0
