"""The World Checklist of Vascular Plants: wcvp_names.csv."""

from collections.abc import Iterator

from kgbot.backbone.importing.files import Sheet
from kgbot.backbone.importing.listing import Listed, Listing, is_illegitimate, status_of
from kgbot.records import Source

_SOURCE = Source(
    "wcvp",
    "World Checklist of Vascular Plants",
    "as stated by Royal Botanic Gardens, Kew",
    credit="Royal Botanic Gardens, Kew",
)


def is_names_table(sheet: Sheet) -> bool:
    return sheet.has("plant_name_id", "taxon_name", "taxon_status")


def read_names_table(sheet: Sheet) -> Listing:
    return Listing(_SOURCE, _names(sheet), kingdom="Plantae")


def _names(sheet: Sheet) -> Iterator[Listed]:
    numbers = ("plant_name_id", "parent_plant_name_id", "accepted_plant_name_id")
    facts = ("taxon_status", "taxon_name", "taxon_authors", "taxon_rank", "family")
    for cells in sheet.select(*numbers, *facts, "powo_id", "ipni_id"):
        # A table that has been through R or pandas writes "436374.0", and "NA" for nothing.
        cells = ["" if cell == "NA" else cell for cell in cells]
        number, parent, accepted = (cell.removesuffix(".0") for cell in cells[:3])
        stated, name, authorship, rank, family, powo, ipni = cells[3:]
        status = status_of(stated, accepted not in ("", number))
        ids = tuple(pair for pair in (("powo", powo), ("ipni", ipni)) if pair[1])
        refers_to = parent if status == "accepted" else accepted
        above, illegitimate = ("",) * 4 + (family,), is_illegitimate(stated)
        yield Listed(
            number, refers_to, status, name, authorship, rank, "", above, ids, illegitimate
        )
