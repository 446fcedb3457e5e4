"""Which books may be trained on, and which are kept for evaluation."""

from pathlib import Path

from kgbot.training.texts import read_documents, readable_parts

# Training names its books one by one, so that no other format of an evaluation book can slip in.
TRAINING_BOOKS = {
    "de": {
        "flora": "botany-de/58683-flora-von-deutschland.txt",
        "nutzpflanzen": "botany-de/61775-kulturgeschichte-nutzpflanzen-1.txt",
        "lehrbuch": "botany-de/63371-lehrbuch-der-botanik.txt",
        "pflanzenleben": "botany-de/69524-pflanzenleben-feld-garten.txt",
        "berg": "dta-tei/berg_ostasienbotanik_1866.xml",
        "drude": "dta-tei/drude_pflanzengeographie_1890.xml",
        "schleiden": "dta-tei/schleiden_pflanze_1848.xml",
        "sprengel": "dta-tei/sprengel_blumen_1793.xml",
    },
    "en": {
        "gray": "botany-en/39423-gray-manual-of-botany.txt",
        "trees": "botany-en/46450-manual-trees-north-america.txt",
        "culpeper": "botany-en/49513-culpeper-complete-herbal.txt",
    },
}
ALPINE_BOOKS = (
    "alpine-en/34192-glaciers-of-the-alps.txt",
    "alpine-en/41234-scrambles-amongst-the-alps.txt",
)
OLD_PROSE = "dta-tei/scheuchzer_naturgeschichten01_1706.xml"
NOVELS = {
    "de": "non-botanical/34811-buddenbrooks-de.txt",
    "en": "non-botanical/1342-pride-and-prejudice-en.txt",
}
EVALUATION_BOOKS = (
    "botany-de/30042-streifzuege-riviera.txt",
    "dta-tei/rossmaessler_wald_1863.xml",
    "botany-en/57753-flower-fields-alpine-switzerland.txt",
    "botany-en/19352-herbal-simples.latin1.txt",
)


def book_text(data: Path, book: str) -> str:
    documents = read_documents([data / "documents" / book])
    return "".join(part for document in documents for part in readable_parts(document))


def halves(text: str) -> tuple[str, str]:
    return text[: len(text) // 2], text[len(text) // 2 :]
