"""What kgbot is timed against. Loading a peer is not counted.

The networks are untrained, which costs what trained ones do.
"""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.timing import Cost, timed

_PASSAGE = 1000


def even_sample(text: str, characters: int) -> list[str]:
    """Passages from all through the text, for a peer that is too slow to read it whole."""
    step = max(len(text) // characters, 1) * _PASSAGE
    return [text[at : at + _PASSAGE] for at in range(0, len(text), step)]


def spacy_ner(language: str, passages: Sequence[str]) -> Cost:
    import spacy

    nlp = spacy.blank(language)
    nlp.add_pipe("ner").add_label("PLANT")
    nlp.initialize()
    nlp("The first call prepares the tokenizer.")
    return timed(lambda: list(nlp.pipe(passages)))[1]


def taxonfinder(installation: Path, paths: Sequence[Path]) -> Cost:
    """`installation` is a folder in which `npm install taxonfinder` was run."""
    package = installation.resolve() / "node_modules" / "taxonfinder"
    if not package.is_dir():
        raise SystemExit(f"There is no {package}; run `npm install taxonfinder` in {installation}.")
    arguments = ["node", Path(__file__).with_name("taxonfinder.js"), package, *paths]
    output = subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout
    return Cost(**json.loads(output.splitlines()[-1]))


def rdflib_loading(triples: bytes) -> Cost:
    from rdflib import Graph

    return timed(lambda: Graph().parse(data=triples, format="nt"))[1]
