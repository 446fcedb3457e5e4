"""Wikidata's vernacular names and ids for the taxa of the backbone, as a checklist.

A query for all plants would time out. So the backbone's own names are sent, a page at a time, and
each query is a bounded look-up in the index of taxon names.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.installed import Manifest, add_checklist
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.roles import Role
from kgbot.errors import ServiceError, UsageError
from kgbot.graph.ntriples import literal
from kgbot.publish.connection import shown
from kgbot.publish.names.languages import two_letter_code
from kgbot.publish.wikidata.service import ENTITY, ID_PROPERTIES, QueryService, Row
from kgbot.records import Source, Taxon

WIKIDATA = "wikidata"

_PAGE = 500
_TAKEN = ("col", "gbif", "ipni")
_COMPARED = (*_TAKEN, "ncbi", "wfo")
_PLANTS_ONLY = ("ipni", "wfo")
_GLOSS = re.compile(r"\s*\([^()]*\)")

# An item's values by property: ids under their scheme, names under "name" and "label".
Facts = defaultdict[str, set[tuple[str, str]]]


def install_wikidata(
    workspace: Path,
    service: QueryService,
    languages: Sequence[str],
    groups: Sequence[str] = (),
    progress: Callable[[str, int, int], object] = lambda stage, done, total: None,
) -> Manifest:
    """`groups` limits it to the members of some higher taxa. A failure changes nothing."""
    backbone = open_backbone(workspace)
    taxa = _taxa_by_name(backbone, groups)

    def entries() -> Iterator[Entry]:
        done = found = 0
        for page, rows in service.pages(sorted(taxa), partial(_query, languages), _PAGE):
            named = _items(rows)
            for name in page:
                items = named.get(_closed_up(name), {})
                for taxon in taxa[name]:
                    if item := _matching(taxon, items, len(taxa[name]) > 1, backbone):
                        found += 1
                        yield from _entries(taxon, item, items[item], backbone)
            done += len(page)
            progress("Asking Wikidata", done, len(taxa))
        if not found:
            raise ServiceError(f"{shown(service.url)} knows none of the taxa; is it Wikidata?")

    today = datetime.now(UTC).date().isoformat()
    source = Source(WIKIDATA, "Wikidata", "CC0 1.0", today, "https://www.wikidata.org/")
    return add_checklist(workspace, source, entries(), taxonomy=True)


def _taxa_by_name(backbone: Backbone, groups: Sequence[str]) -> dict[str, set[Taxon]]:
    """Accepted species, genera and all above them."""
    roots = set()
    for group in groups:
        if not (named := backbone.scientific(group)):
            raise UsageError(f"No checklist has a taxon called {group!r}.")
        roots |= {usage.taxon.key for usage in named}
    taxa: defaultdict[str, set[Taxon]] = defaultdict(set)
    for genus in backbone.genera():
        accepted = [
            usage.taxon for usage in backbone.scientific(genus) if usage.status == "accepted"
        ]
        line = [member for taxon in accepted for member in (taxon, *backbone.ancestors(taxon))]
        within = not roots or not roots.isdisjoint(member.key for member in line)
        if within or any(f"/{genus}_" in root.lower() for root in roots):
            usages = (
                u for e in backbone.epithets(genus) for u in backbone.scientific(f"{genus} {e}")
            )
            species = [usage.taxon for usage in usages if usage.status == "accepted"]
            for taxon in [*line, *species] if within else (s for s in species if s.key in roots):
                taxa[taxon.name].add(taxon)
    return taxa


def _query(languages: Sequence[str], names: Sequence[str]) -> str:
    wanted = f"LANG(?value) IN ({', '.join(literal(two_letter_code(c)) for c in languages)})"
    spellings = dict.fromkeys([*names, *map(_closed_up, names)])
    branches = [
        *(f'?item wdt:{ID_PROPERTIES[s]} ?value BIND ("{s}" AS ?kind)' for s in _COMPARED),
        f'?item wdt:P1843 ?value BIND ("name" AS ?kind) FILTER ({wanted})',
        f'?item rdfs:label ?value BIND ("label" AS ?kind) FILTER ({wanted})',
        '?item wdt:P225 ?value BIND ("taxon" AS ?kind)',
    ]
    return f"""SELECT ?taxon ?item ?kind ?value {{
        VALUES ?taxon {{ {" ".join(map(literal, spellings))} }}
        ?item wdt:P225 ?taxon .
        {" UNION ".join(f"{{ {branch} }}" for branch in branches)} }}"""


def _closed_up(name: str) -> str:
    """Wikidata writes most hybrids as "Mentha ×piperita", and some with a space after the sign."""
    return name.replace("× ", "×")


def _items(rows: list[Row]) -> dict[str, dict[str, Facts]]:
    """By closed-up taxon name, the items that bear it."""
    named: defaultdict[str, dict[str, Facts]] = defaultdict(dict)
    for row in rows:
        item = row["item"].text.removeprefix(ENTITY)
        named[_closed_up(row["taxon"].text)].setdefault(item, defaultdict(set))[
            row["kind"].text
        ].add(row["value"])
    return named


def _matching(
    taxon: Taxon, items: dict[str, Facts], homonym: bool, backbone: Backbone
) -> str | None:
    """A shared id decides. The name alone does only where no other taxon or animal may bear it."""
    fits = [
        item
        for item, facts in items.items()
        if any(
            (i, "") in facts[scheme] or (scheme, i) == (WIKIDATA, item) for scheme, i in taxon.ids
        )
    ]
    if not fits and not homonym:
        doubtful = len(items) > 1 or backbone.foreign(taxon.name.split()[0])
        fits = [item for item in items if not doubtful or any(items[item][s] for s in _PLANTS_ONLY)]
    return fits[0] if len(fits) == 1 else None


def _entries(taxon: Taxon, item: str, facts: Facts, backbone: Backbone) -> Iterator[Entry]:
    # An item with several ids of one scheme does not say which is this taxon's.
    ids = [(scheme, min(facts[scheme])[0]) for scheme in _TAKEN if len(facts[scheme]) == 1]
    yield Entry(taxon.name, "identifier", taxon.rank, taxon.kingdom, ids=((WIKIDATA, item), *ids))
    names = {
        (" ".join(part.split()), language)
        for text, language in facts["name"] | facts["label"]
        for part in re.split("[,;]", _GLOSS.sub("", text))
    }
    for name, language in sorted(names):
        if len(name) > 2 and not _is_scientific(name, language, backbone):
            yield Entry(
                name,
                "vernacular",
                kingdom=taxon.kingdom,
                language=language,
                target=taxon.name,
                target_rank=taxon.rank,
                target_authorship=taxon.authorship,
            )


def _is_scientific(name: str, language: str, backbone: Backbone) -> bool:
    """An item without a vernacular name has a scientific one as its label."""
    if backbone.is_scientific(name):
        return True
    words = name.replace("×", " ").split()
    roles = backbone.words_roles(words, language)
    return len(words) == 2 and bool(roles[0] & Role.GENUS and roles[1] & Role.EPITHET)
