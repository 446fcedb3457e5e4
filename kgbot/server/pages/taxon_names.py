"""The names of a taxon, who used them, and how the checklists rate them."""

from collections import Counter, defaultdict
from typing import NamedTuple

from kgbot.graph.ntriples import lookup_form
from kgbot.records import Source, Taxon
from kgbot.server.corpus.catalogue import Work
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.selection import SCIENTIFIC, Hits, Selection


class Standing(NamedTuple):
    """What a checklist makes of a scientific name: "accepted", "synonym" or "misapplied"."""

    status: str
    source: Source | None


class Name(NamedTuple):
    """A name that the texts use for the taxon. `selection` chooses its mentions."""

    form: str
    mentions: int
    users: list[tuple[Work, int]]
    standing: Standing | None
    selection: dict[str, str]


class Language(NamedTuple):
    """`listed` are the further names that only the checklists give."""

    attested: list[Name]
    listed: list[str]


def standing(corpus: Corpus, name: str, taxon: Taxon) -> Standing | None:
    """None if no checklist has this scientific name for the taxon."""
    usages = (each for each in corpus.backbone.scientific(name) if each.taxon.key == taxon.key)
    if not (usage := next(usages, None)):
        return None
    sources = (each for each in corpus.backbone.sources if each.key == usage.source)
    return Standing(usage.status, next(sources, None))


def names_of(corpus: Corpus, taxon: Taxon) -> dict[str, Language]:
    """By language, where "" stands for scientific names. Those that the texts use come first.

    Names that differ only in case or hyphens are one, in the commonest spelling.
    """
    users = defaultdict[tuple[str, str], Counter[str]](Counter)
    spellings = defaultdict[tuple[str, str], Counter[str]](Counter)
    for subject, document, count in Hits(corpus, Selection(taxon.key, "no")).by_document():
        form = subject.name or ""
        key = subject.language or "", lookup_form(form)
        users[key][document] += count
        # The graph does not count an abbreviation or a description as a vernacular name.
        iri = corpus.iris.name(form, subject.language, taxon.key)
        if not subject.language or iri in corpus.names.forms:
            spellings[key][form] += count
    languages = defaultdict[str, Language](lambda: Language([], []))
    for key in sorted(spellings, key=lambda key: (bool(key[0]), -users[key].total(), key)):
        code, counts = key[0], spellings[key]
        form = max(counts, key=lambda form: (not form.isupper(), counts[form]))
        works = [(corpus.documents[document], count) for document, count in users[key].items()]
        languages[code].attested.append(
            Name(
                form,
                users[key].total(),
                sorted(works, key=lambda pair: pair[0].order),
                None if code else standing(corpus, form, taxon),
                {"taxon": taxon.key, "below": "no", "name": form, "name_in": code or SCIENTIFIC},
            )
        )
    labels = sorted(corpus.graph.terms(corpus.iris.taxon(taxon.key), "skos:altLabel"), key=str)
    listed = {(label.language or "", lookup_form(label.value)): label.value for label in labels}
    for key in sorted(listed.keys() - spellings.keys()):
        languages[key[0]].listed.append(listed[key])
    return languages
