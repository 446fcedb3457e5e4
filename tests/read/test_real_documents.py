from pathlib import Path

from kgbot.read.formats import read_input
from kgbot.read.inputs import find_inputs
from kgbot.read.metadata import read_metadata
from kgbot.read.problems import UnreadableError


def test_all_but_the_malformed_article_are_read(data):
    inputs = list(find_inputs([data / "documents"]))
    metadata = read_metadata(data / "documents-metadata.csv", inputs)
    documents, failed = {}, []
    for source in inputs:
        try:
            (documents[Path(source.path).name],) = (
                metadata.apply(source, d) for d in read_input(source)
            )
        except UnreadableError:
            failed.append(Path(source.path).name)
    assert failed == ["phytokeys-99-001.xml"]
    assert not metadata.unmatched
    assert documents["drude_pflanzengeographie_1890.xml"].authors == ("Drude",)
    assert documents["scrambles.tei"].date == "1871"
    articles = [document for name, document in documents.items() if "phytokeys" in name]
    assert all(a.title and a.authors and a.date and a.identifier for a in articles)
    for document in documents.values():
        starts = [page.start for page in document.pages]
        assert starts == sorted(starts)
        assert all(0 <= span.start < span.end <= len(document.text) for span in document.ignored)
