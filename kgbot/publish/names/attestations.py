"""The places where a workspace's documents use a vernacular name for a taxon."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.output.columns import one_line
from kgbot.records import Document, FolkName, Mention, Span, Taxon
from kgbot.text.folding import clean
from kgbot.workspace.curation import Curated, curated, vouches_for
from kgbot.workspace.stored import DocumentEntry
from kgbot.workspace.workspace import Workspace

# In order of weight.
Basis = Literal["curated", "paired", "given", "listed"]
BASES: tuple[Basis, ...] = ("curated", "paired", "given", "listed")

_QUOTE_REACH = 80
_MARKUP = re.compile(r"[_*~+#]+|</?[a-z]{1,3}>")
_LAST_WORD = re.compile(r"(?:([^\W\d_]+-?)[\s_*~+#=„“\"»«]*|\S\s*)$")


class Attestation(NamedTuple):
    """`partner` is the scientific name that the text pairs the mention with.

    `before` is the word before the mention, or empty after a punctuation mark. `folk_name` is
    there if the text gives the name and does not merely use it.
    """

    mention: Mention
    taxon: Taxon
    basis: Basis
    partner: Mention | None
    document: DocumentEntry
    page: str | None
    quote: str
    before: str
    folk_name: FolkName | None = None

    @property
    def region(self) -> str | None:
        return self.folk_name.region if self.folk_name else None

    @property
    def language(self) -> str:
        return self.mention.name_language

    @property
    def written(self) -> str:
        return clean(self.mention.name)


def attestations(
    workspace: Workspace, backbone: Backbone, keys: Collection[str] | None, unpaired: bool
) -> Iterator[Attestation]:
    """All decisions so far hold, so nothing that is withheld or rejected is among them."""
    for entry in workspace.documents():
        if keys is None or entry.key in keys:
            yield from _in_document(entry, curated(workspace, entry.key, backbone), unpaired)


def _in_document(entry: DocumentEntry, found: Curated, unpaired: bool) -> Iterator[Attestation]:
    document, mentions = found.document, {m.start: m for m in found.analysis.mentions}
    # The stored entry still has the names that are withheld.
    entry = replace(entry, title=document.title, authors=document.authors, region=document.region)
    partners = {}
    for pair in found.analysis.pairs:
        name, other = mentions[pair.name.start], mentions[pair.other.start]
        if vouches_for(other, name):
            partners[name.start] = other
    given = {m.start: each for each, m in found.analysis.linked_folk_names(found.decided)}
    for start, mention in mentions.items():
        if mention.section != "body":
            continue
        partner = partners.get(start)
        folk_name = given.get(start)
        basis: Basis = "paired" if partner else "given" if folk_name else "listed"
        basis = "curated" if start in found.decided else basis
        if mention.link.taxon and not mention.scientific and (unpaired or basis != "listed"):
            page = document.page_at(start)
            before = _LAST_WORD.search(document.text[max(start - 60, 0) : start])
            yield Attestation(
                mention,
                mention.link.taxon,
                basis,
                partner,
                entry,
                page.label if page else None,
                _quote(document, mention, partner or mention, folk_name),
                clean(before[1] or "") if before else "",
                folk_name,
            )


def _quote(document: Document, one: Mention, other: Mention, folk_name: FolkName | None) -> str:
    """Both names with some words of their sentences, on one line and without markup.

    A folk name's own quotation is taken in, since it says whose the name is.
    """
    first, last = (one, other) if one.start <= other.start else (other, one)
    whole = Span(min(first.sentence.start, first.start), max(last.sentence.end, last.end))
    start, end = (
        max(whole.start, first.start - _QUOTE_REACH),
        min(whole.end, last.end + _QUOTE_REACH),
    )
    lead, trail = document.text[start : first.start], document.text[last.end : end]
    if start > whole.start:
        lead = "… " + re.sub(r"^\S*\s", "", lead)
    if end < whole.end:
        trail = re.sub(r"\s\S*$", "", trail) + " …"
    if folk_name and folk_name.start < start:
        lead = "… " * (folk_name.start > whole.start) + document.text[folk_name.start : first.start]
    if folk_name and folk_name.end > end:
        trail = document.text[last.end : folk_name.end] + " …" * (folk_name.end < whole.end)
    text = lead + document.text[first.start : last.end] + trail
    return one_line(clean(_MARKUP.sub("", text))).strip()
