"""Catalogue of Life Data Packages: NameUsage, or Name, Taxon and Synonym."""

from collections.abc import Iterator
from typing import Any

import yaml

from kgbot.backbone.importing.files import Bundle, Sheet
from kgbot.backbone.importing.listing import (
    CLASSIFICATION,
    Listed,
    Listing,
    catalogue_source,
    status_of,
)
from kgbot.errors import InputError
from kgbot.read.decoding import decode

_NAME = ("scientificName", "authorship", "rank", "code", "notho")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def is_package(bundle: Bundle) -> bool:
    return bool(bundle.find("nameusage") or (bundle.find("name") and bundle.find("taxon")))


def is_name_usage(sheet: Sheet) -> bool:
    return sheet.has("ID", "scientificName") and (
        sheet.has("parentID") or sheet.has("status", "rank")
    )


def read_package(bundle: Bundle) -> Listing:
    defaults = _yaml(bundle, "default")

    def sheet(entity: str) -> Sheet:
        name = bundle.find(entity.lower())
        own = defaults.get(entity)
        found = bundle.sheet(name) if name else Sheet({}, ())
        return found._replace(defaults=own if isinstance(own, dict) else None)

    if bundle.find("nameusage"):
        names = _usages(sheet("NameUsage"))
    else:
        names = _joined(sheet("Name"), sheet("Taxon"), sheet("Synonym"))
    facts = {k: v.strip() for k, v in _yaml(bundle, "metadata").items() if isinstance(v, str)}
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


def _yaml(bundle: Bundle, stem: str) -> dict[str, Any]:
    name = bundle.find(stem, ".yaml", ".yml", ".json")
    try:
        fields = yaml.load(decode(bundle.read(name)), _LOADER) if name else None
    except yaml.YAMLError as error:
        raise InputError(f"its {name} is not valid YAML.") from error
    return fields if isinstance(fields, dict) else {}


def _with_hybrid_sign(name: str, notho: str) -> str:
    if "×" in name or notho not in ("generic", "specific"):
        return name
    return f"× {name}" if notho == "generic" else name.replace(" ", " × ", 1)


def _usages(sheet: Sheet) -> Iterator[Listed]:
    if not sheet.has("ID", "scientificName"):
        raise InputError("its NameUsage table lacks the column ID or scientificName.")
    for cells in sheet.select("ID", "parentID", "status", *_NAME, *CLASSIFICATION):
        number, parent, status, name, authorship, rank, code, notho = cells[:8]
        name = _with_hybrid_sign(name, notho) if notho else name
        above = tuple(cells[8:]) if any(cells[8:]) else ()
        yield Listed(number, parent, status_of(status, False), name, authorship, rank, code, above)


def _joined(names: Sheet, taxa: Sheet, synonyms: Sheet) -> Iterator[Listed]:
    by_id = {cells[0]: cells[1:] for cells in names.select("ID", *_NAME)}
    unused = dict.fromkeys(by_id)

    def listed(name_id: str, number: str, refers_to: str, status: str, *above: str) -> Listed:
        name, authorship, rank, code, notho = by_id.get(name_id, ("",) * len(_NAME))
        unused.pop(name_id, None)
        name = _with_hybrid_sign(name, notho)
        return Listed(number, refers_to, status, name, authorship, rank, code, above)

    for name_id, number, parent, *above in taxa.select("nameID", "ID", "parentID", *CLASSIFICATION):
        yield listed(name_id, number, parent, "accepted", *above)
    for name_id, taxon, status in synonyms.select("nameID", "taxonID", "status"):
        yield listed(name_id, "", taxon, status_of(status, True))
    for name_id in list(unused):
        yield listed(name_id, "", "", "bare name")
