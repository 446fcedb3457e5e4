"""Which books may be trained on, and which are kept for evaluation. Paths are below `data`."""

from pathlib import Path

from kgbot.training.texts import read_documents, readable_parts

# Training names its books one by one, so that no other format of an evaluation book can slip in.
TRAINING_BOOKS = {
    "de": (
        "documents/botany-de/58683-flora-von-deutschland.txt",
        "documents/botany-de/61775-kulturgeschichte-nutzpflanzen-1.txt",
        "documents/botany-de/63371-lehrbuch-der-botanik.txt",
        "documents/botany-de/69524-pflanzenleben-feld-garten.txt",
        "documents/dta-tei/berg_ostasienbotanik_1866.xml",
        "documents/dta-tei/drude_pflanzengeographie_1890.xml",
        "documents/dta-tei/schleiden_pflanze_1848.xml",
        "documents/dta-tei/sprengel_blumen_1793.xml",
    ),
    "en": (
        "documents/botany-en/39423-gray-manual-of-botany.txt",
        "documents/botany-en/46450-manual-trees-north-america.txt",
        "documents/botany-en/49513-culpeper-complete-herbal.txt",
    ),
}
ALPINE_BOOKS = (
    "documents/alpine-en/34192-glaciers-of-the-alps.txt",
    "documents/alpine-en/41234-scrambles-amongst-the-alps.txt",
)
OLD_PROSE = "documents/dta-tei/scheuchzer_naturgeschichten01_1706.xml"
NOVELS = {
    "de": "documents/non-botanical/34811-buddenbrooks-de.txt",
    "en": "documents/non-botanical/1342-pride-and-prejudice-en.txt",
}
ITALIAN_BOOKS = (
    "shelf/it-bollettino-del-club-alpino.txt",
    "shelf/it-guida-delle-prealpi-giulie.txt",
)
# Of these only the first half may be trained on.
HALVED_BOOKS = (*NOVELS.values(), *ITALIAN_BOOKS)
# These are kept for a last test, which is scored once.
EVALUATION_BOOKS = (
    "documents/botany-de/30042-streifzuege-riviera.txt",
    "documents/dta-tei/rossmaessler_wald_1863.xml",
    "documents/botany-en/57753-flower-fields-alpine-switzerland.txt",
    "documents/botany-en/19352-herbal-simples.latin1.txt",
)
# The books of the passages on which the published figures are measured.
SCORED_BOOKS = (
    "shelf/de-elssholtz-gartenbau.txt",
    "shelf/de-krafft-pflanzenbau.txt",
    "shelf/de-nutzpflanzen-unserer-kolonien.txt",
    "shelf/en-botanists-companion.txt",
    "shelf/en-folk-lore-of-plants.txt",
    "shelf/en-ginseng-and-other-medicinal-plants.txt",
    "shelf/en-wild-flowers-of-california.txt",
    "shelf/fr-manuel-de-jardinage.txt",
)


def book_text(data: Path, book: str) -> str:
    documents = read_documents([data / book])
    return "".join(part for document in documents for part in readable_parts(document))


def halves(text: str) -> tuple[str, str]:
    return text[: len(text) // 2], text[len(text) // 2 :]
