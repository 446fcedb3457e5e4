"""World Flora Online's backbone: classification.csv, a Darwin Core table of plants."""

from kgbot.backbone.importing.darwin_core import taxa
from kgbot.backbone.importing.files import Sheet
from kgbot.backbone.importing.listing import Listing
from kgbot.records import Source

_SOURCE = Source(
    "wfo",
    "World Flora Online",
    "as stated by World Flora Online",
    url="https://www.worldfloraonline.org/",
)


def is_classification(sheet: Sheet) -> bool:
    return sheet.has("taxonID", "scientificName") and any(map(sheet.has, ("tplId", "majorGroup")))


def read_classification(sheet: Sheet) -> Listing:
    return Listing(_SOURCE, taxa(sheet, {}), id_scheme="wfo", kingdom="Plantae")
