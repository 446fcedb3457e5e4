"""Catalogue of Life Data Packages: NameUsage, or Name, Taxon and Synonym."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
import yaml

from kgbot.backbone.importing.files import Bundle, Cells, Sheet
from kgbot.backbone.importing.listing import (
    CLASSIFICATION,
    Listed,
    Listing,
    catalogue_source,
    is_illegitimate,
    status_of,
)
from kgbot.errors import InputError
from kgbot.read.decoding import decode
from kgbot.sqlite import scratch_database

_NAME = ("scientificName", "authorship", "rank", "code", "notho")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_decode_cells = msgspec.msgpack.Decoder(list[str]).decode


def is_package(bundle: Bundle) -> bool:
    return bool(bundle.find("nameusage") or (bundle.find("name") and bundle.find("taxon")))


def is_name_usage(sheet: Sheet) -> bool:
    return sheet.has("ID", "scientificName") and (
        sheet.has("parentID") or sheet.has("status", "rank")
    )


def read_package(bundle: Bundle) -> Listing:
    defaults = _yaml(bundle, "default", lambda text: yaml.load(text, _LOADER))

    def sheet(entity: str) -> Sheet:
        name = bundle.find(entity.lower())
        own = defaults.get(entity)
        found = bundle.sheet(name) if name else Sheet({}, ())
        return found._replace(defaults=own if isinstance(own, dict) else None)

    if bundle.find("nameusage"):
        names = _usages(sheet("NameUsage"))
    else:
        names = _joined(sheet("Name"), sheet("Taxon"), sheet("Synonym"))
    facts = _yaml(bundle, "metadata", _plain_fields)
    source = catalogue_source(
        facts.get("title", ""),
        licence=facts.get("license"),
        version=facts.get("version") or facts.get("issued"),
        url=f"https://doi.org/{facts['doi']}" if facts.get("doi") else facts.get("url"),
    )
    vernaculars = sheet("VernacularName").select("taxonID", "name", "language")
    return Listing(source, names, vernaculars, source.key or None)


def read_name_usage(sheet: Sheet) -> Listing:
    return Listing(catalogue_source(""), _usages(sheet))


def _yaml(bundle: Bundle, stem: str, read: Callable[[str], Any]) -> dict[str, Any]:
    name = bundle.find(stem, ".yaml", ".yml", ".json")
    try:
        fields = read(decode(bundle.read(name))) if name else None
    except yaml.YAMLError as error:
        raise InputError(f"its {name} is not valid YAML.") from error
    return fields if isinstance(fields, dict) else {}


def _plain_fields(text: str) -> dict[str, str]:
    """The lists are not built: the Catalogue's metadata names some 60,000 sources."""
    depth, parts = 0, []
    for event in yaml.parse(text, _LOADER):
        if depth == 1 and isinstance(event, yaml.NodeEvent):
            parts.append(event.value.strip() if isinstance(event, yaml.ScalarEvent) else "")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
    return dict(zip(parts[::2], parts[1::2], strict=False))


def _with_hybrid_sign(name: str, notho: str) -> str:
    if "×" in name or notho not in ("generic", "specific"):
        return name
    return f"× {name}" if notho == "generic" else name.replace(" ", " × ", 1)


def _usages(sheet: Sheet) -> Iterator[Listed]:
    if not sheet.has("ID", "scientificName"):
        raise InputError("its NameUsage table lacks the column ID or scientificName.")
    for cells in sheet.select("ID", "parentID", "status", *_NAME, "nameStatus", *CLASSIFICATION):
        number, parent, status = cells[:3]
        above = tuple(cells[9:]) if any(cells[9:]) else ()
        yield _listed(number, parent, status_of(status, False), cells[3:9], above)


def _listed(
    number: str, refers_to: str, status: str, cells: Cells, above: tuple[str, ...]
) -> Listed:
    name, authorship, rank, code, notho, standing = cells
    name = _with_hybrid_sign(name, notho) if notho else name
    illegitimate = is_illegitimate(standing)
    return Listed(number, refers_to, status, name, authorship, rank, code, above, (), illegitimate)


def _joined(names: Sheet, taxa: Sheet, synonyms: Sheet) -> Iterator[Listed]:
    with scratch_database() as database:
        database.execute("CREATE TABLE names (id TEXT UNIQUE, cells, used)")
        rows = ((c[0], msgspec.msgpack.encode(c[1:])) for c in names.select("ID", *_NAME, "status"))
        database.executemany("REPLACE INTO names VALUES (?, ?, FALSE)", rows)

        def name(name_id: str) -> Cells:
            database.execute("UPDATE names SET used = TRUE WHERE id = ?", (name_id,))
            row = database.execute("SELECT cells FROM names WHERE id = ?", (name_id,)).fetchone()
            return _decode_cells(row[0]) if row else [""] * (len(_NAME) + 1)

        for name_id, number, parent, *above in taxa.select(
            "nameID", "ID", "parentID", *CLASSIFICATION
        ):
            yield _listed(number, parent, "accepted", name(name_id), tuple(above))
        for name_id, taxon, status in synonyms.select("nameID", "taxonID", "status"):
            yield _listed("", taxon, status_of(status, True), name(name_id), ())
        for (cells,) in database.execute("SELECT cells FROM names WHERE NOT used"):
            yield _listed("", "", "bare name", _decode_cells(cells), ())
