"""The Wikidata item of each taxon: found by an id, and confirmed by its taxon name."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from kgbot.graph.ntriples import literal
from kgbot.names.scientific import scientific_key
from kgbot.publish.files import whole_file
from kgbot.publish.names.forms import name_key
from kgbot.publish.wikidata.service import ENTITY, ID_PROPERTIES, QueryService
from kgbot.records import Taxon

_PAGE = 200
_CACHE_SECONDS = 30 * 24 * 3600
_ITEM = re.compile(r"Q[1-9]\d*").fullmatch

Identifier = tuple[str, str]


class Item(NamedTuple):
    """`common_names` are keys from `name_key`, also those of deprecated statements."""

    id: str
    taxon_names: set[str]
    common_names: set[tuple[str, str]]


class _Cache(msgspec.Struct):
    """The items that bear each "property id"."""

    endpoint: str
    time: float
    items: dict[str, list[str]]


def find_items(
    service: QueryService, taxa: Collection[Taxon], cache_path: Path
) -> dict[str, list[Item]]:
    """By taxon key, the items that have one of its ids and its name. Only one is an answer.

    Which item bears an id is cached; what the items say is always asked anew.
    """
    bearers = _bearers(service, sorted({i for taxon in taxa for i in _ids(taxon)}), cache_path)
    candidates = {
        taxon: {
            *(item for identifier in _ids(taxon) for item in bearers.get(" ".join(identifier), ())),
            *(item for scheme, item in taxon.ids if scheme == "wikidata"),
        }
        for taxon in taxa
    }
    items = _describe(service, sorted(filter(_ITEM, set().union(*candidates.values()))))
    return {
        taxon.key: [
            items[number]
            for number in sorted(numbers & items.keys())
            if scientific_key(taxon.name) in items[number].taxon_names
        ]
        for taxon, numbers in candidates.items()
    }


def _ids(taxon: Taxon) -> list[Identifier]:
    return [(ID_PROPERTIES[scheme], i) for scheme, i in taxon.ids if scheme in ID_PROPERTIES]


def _bearers(service: QueryService, ids: list[Identifier], path: Path) -> dict[str, list[str]]:
    cache = _Cache(service.url, time.time(), {})
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode(path.read_bytes(), type=_Cache)
        if stored.endpoint == service.url and time.time() - stored.time < _CACHE_SECONDS:
            cache = stored
    unknown = [identifier for identifier in ids if " ".join(identifier) not in cache.items]
    try:
        for page, rows in service.pages(unknown, _bearers_query, _PAGE):
            found = defaultdict(list)
            for row in rows:
                found[row["scheme"].text, row["id"].text].append(row["item"].text[len(ENTITY) :])
            cache.items |= {" ".join(identifier): found[identifier] for identifier in page}
    finally:
        with suppress(OSError), whole_file(path) as file:
            file.write(msgspec.json.encode(cache))
    return cache.items


def _bearers_query(ids: Sequence[Identifier]) -> str:
    values = defaultdict(list)
    for name, identifier in ids:
        values[name].append(literal(identifier))
    branches = (
        f'{{ VALUES ?id {{ {" ".join(terms)} }} ?item wdt:{name} ?id BIND ("{name}" AS ?scheme) }}'
        for name, terms in values.items()
    )
    return f"SELECT ?scheme ?id ?item {{ {' UNION '.join(branches)} }}"


def _describe(service: QueryService, numbers: Sequence[str]) -> dict[str, Item]:
    items = {number: Item(number, set(), set()) for number in numbers}
    for _, rows in service.pages(numbers, _names_query, _PAGE):
        for row in rows:
            if not (item := items.get(row["item"].text[len(ENTITY) :])):
                continue
            item.taxon_names.add(scientific_key(row["taxon"].text))
            if name := row.get("name"):
                # One statement often lists several names.
                parts = re.split("[,;/]", name.text)
                item.common_names.update(name_key(part, name.language) for part in parts)
    return items


def _names_query(numbers: Sequence[str]) -> str:
    return f"""SELECT DISTINCT ?item ?taxon ?name {{
        VALUES ?item {{ {" ".join(f"wd:{number}" for number in numbers)} }}
        ?item wdt:P225 ?taxon
        OPTIONAL {{ ?item wdt:P1843|p:P1843/ps:P1843 ?name }} }}"""
