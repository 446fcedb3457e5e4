"""Darwin Core archives with a Taxon core, and single tables with its terms."""

import codecs
import posixpath
from collections.abc import Iterator
from itertools import chain, islice

from kgbot.backbone.importing.files import Bundle, Sheet, split, term
from kgbot.backbone.importing.listing import (
    CLASSIFICATION,
    Listed,
    Listing,
    catalogue_source,
    is_illegitimate,
    status_of,
)
from kgbot.errors import InputError
from kgbot.read.trees import Element, find_text, parse_xml
from kgbot.records import Source

_ROW_ID = "rowID"


def is_taxon_table(sheet: Sheet) -> bool:
    telling = ("taxonomicStatus", "acceptedNameUsageID", "parentNameUsageID", "acceptedNameUsage")
    return sheet.has("scientificName") and any(map(sheet.has, telling))


def read_taxon_table(sheet: Sheet) -> Listing:
    return Listing(catalogue_source(""), taxa(sheet, {}))


def taxa(sheet: Sheet, row_ids: dict[str, str]) -> Iterator[Listed]:
    """Extensions refer to rows by an id that need not be the taxon's; `row_ids` maps those."""
    for cells in sheet.select(
        _ROW_ID,
        "taxonID|id",
        "parentNameUsageID|parentNameUsage",
        "acceptedNameUsageID|acceptedNameUsage",
        "taxonomicStatus",
        "scientificName",
        "scientificNameAuthorship",
        "taxonRank",
        "nomenclaturalCode",
        "nomenclaturalStatus",
        *CLASSIFICATION,
    ):
        row_id, number, parent, accepted, stated, name, authorship, rank, code = cells[:9]
        number = number or row_id or name
        if row_id and row_id != number:
            row_ids[row_id] = number
        status = status_of(stated, accepted not in ("", number, name))
        refers_to = parent if status == "accepted" else accepted or parent
        above = tuple(cells[10:]) if any(cells[10:]) else ()
        illegitimate = is_illegitimate(cells[9] + stated)
        yield Listed(
            number, refers_to, status, name, authorship, rank, code, above, (), illegitimate
        )


def read_archive(bundle: Bundle, meta_name: str) -> Listing:
    meta, folder = parse_xml(bundle.read(meta_name)), posixpath.dirname(meta_name)
    core = meta.find("{*}core")
    if core is None or term(core.get("rowType", "")) != "taxon":
        raise InputError("it is a Darwin Core archive, but not a checklist: its core is not Taxon.")
    row_ids: dict[str, str] = {}
    vernaculars = (
        (row_ids.get(number, number), name, language)
        for extension in meta.iterfind("{*}extension")
        if term(extension.get("rowType", "")) == "vernacularname"
        for number, name, language in _sheet(bundle, folder, extension).select(
            _ROW_ID, "vernacularName", "language"
        )
    )
    source = _source(bundle, posixpath.join(folder, meta.get("metadata", "eml.xml")))
    names = taxa(_sheet(bundle, folder, core), row_ids)
    return Listing(source, names, vernaculars, source.key or None)


def _sheet(bundle: Bundle, folder: str, table: Element) -> Sheet:
    columns, defaults = {}, {}
    try:
        encoding = codecs.lookup(table.get("encoding", "utf-8")).name.replace("utf-8", "utf-8-sig")
        skipped = int(table.get("ignoreHeaderLines", "0"))
        for field in table.iterchildren("{*}id", "{*}coreid", "{*}field"):
            name = field.get("term", _ROW_ID)
            defaults[name] = field.get("default", "")
            if field.get("index") is not None:
                columns[name] = int(field.get("index", ""))
    except (ValueError, LookupError) as error:
        raise InputError(f"its meta.xml is not valid: {error}.") from error
    delimiter = table.get("fieldsTerminatedBy", ",").replace("\\t", "\t")
    quote = table.get("fieldsEnclosedBy", '"')
    if len(delimiter) != 1 or len(quote) > 1:
        raise InputError("its meta.xml gives a delimiter or quote that is not one character.")
    files = [posixpath.join(folder, (e.text or "").strip()) for e in table.iter("{*}location")]
    rows = chain.from_iterable(
        islice(split(bundle.lines(name, encoding), delimiter, quote), skipped, None)
        for name in files
    )
    return Sheet(columns, rows, defaults)


def _source(bundle: Bundle, name: str) -> Source:
    if name not in bundle.names:
        return catalogue_source("")
    eml = parse_xml(bundle.read(name))
    return catalogue_source(
        find_text(eml, "dataset/title") or "",
        licence=find_text(eml, "intellectualRights//citetitle", "licenseName"),
        version=find_text(eml, "dataset/shortName", "dataset/pubDate"),
    )
