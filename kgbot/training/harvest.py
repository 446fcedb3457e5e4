"""Widen the shipped German names by the pairs in the training splits and training books.

    python -m kgbot.training.harvest DATA && python -m kgbot.backbone.gazetteers

A name is kept if no other table has it, the texts give it to one taxon only, and its base form is
certain.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from kgbot.backbone.gazetteers.labelled import text_path
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import HARVESTED
from kgbot.backbone.roles import Role
from kgbot.linking.derivation import listed_keys
from kgbot.linking.lineage import is_species
from kgbot.names.vernacular import vernacular_key
from kgbot.pipeline import Pipeline, Settings
from kgbot.publish.names.forms import without_article
from kgbot.records import Analysis, Document, Mention, Taxon
from kgbot.text.folding import clean
from kgbot.training.corpora.documents import TRAINING_BOOKS, book_text
from kgbot.training.corpora.gold import botanical_ner, gold_part
from kgbot.training.corpora.held_out import held_out
from kgbot.training.corpora.silver import SILVER
from kgbot.training.spacing import detokenize

_LEAST_CONFIDENCE = 0.9
_LEAST_SCORE = 0.8
# A word that is used this many times as often as it is defined is a general one.
_MOST_USES_A_PAIR = 12
_WELL_FORMED = re.compile(r"(?:[A-ZÄÖÜ][a-zäöüß]{2,}[ -]){0,2}[A-ZÄÖÜ][a-zäöüß]{2,}").fullmatch
_ABBREVIATED = re.compile(r"(.+[ -])([A-ZÄÖÜ][a-z]{0,3})\.").fullmatch
_OPENING_ARTICLE = re.compile(r"(Der|Die|Das) ").fullmatch
_FEMININE = re.compile(r"(?i)(?:[^e]e|a|el|wurz|milch|nuss|nuß|kiefer|aster)$").search
_ACROSS_LINES = re.compile(r"[^-]\n").search


class Attestation(NamedTuple):
    """`base_form` is None where the name may be inflected."""

    key: str
    taxon: Taxon
    base_form: str | None


def training_texts(data: Path) -> Iterator[str]:
    """The dev part of gold-train stays out, as taggers are chosen on it."""
    corpora = [botanical_ner(data, "de", f"silver-{name}") for name in SILVER["de"]]
    guard = held_out(data)
    for sentences in (gold_part(data, "de", dev=False), *corpora):
        yield "\n\n".join(detokenize(each.words).text for each in guard.cleared(sentences))
    yield from (guard.blanked(book_text(data, book)) for book in TRAINING_BOOKS["de"])


def attestations(text: str, analysis: Analysis) -> Iterator[Attestation]:
    """Every pair counts against a name's being unambiguous; only the clear ones give its form."""
    mentions = {mention.start: mention for mention in analysis.mentions}
    genus_heads: dict[str, str] = {}
    for pair in analysis.pairs:
        name, partner = mentions[pair.name.start], mentions[pair.other.start]
        taxon = partner.link.taxon
        if not (taxon and partner.scientific and name.label.startswith("de_")):
            continue
        written = clean(name.name)
        if short := _ABBREVIATED(written):
            head = genus_heads.get(partner.name[0], "")
            written = short[1] + head if head.startswith(short[2]) else ""
        elif taxon.rank == "genus":
            genus_heads[partner.name[0]] = re.split("[ -]", written)[-1]
        is_clear = (
            name.link.taxon == taxon
            and partner.link.score >= _LEAST_SCORE
            and (short or name.confidence >= _LEAST_CONFIDENCE)
            and not _ACROSS_LINES(name.text)
            and _WELL_FORMED(written)
        )
        base_form = _base_form(text, name, written, pair.kind, taxon) if is_clear else None
        yield Attestation(vernacular_key(written, "de"), taxon, base_form)


def _base_form(text: str, mention: Mention, name: str, kind: str, taxon: Taxon) -> str | None:
    """Indexes and "auch ... genannt" cite a name; a sentence's subject needs its adjective set."""
    *adjectives, noun = name.split()
    # Lists of folk names hold many that mean another plant elsewhere, or no plant: Ziegenbart.
    if kind == "apposition" or (kind == "also-called" and name.isalpha()):
        return None
    if kind in ("index", "also-called"):
        # After an article, "-e" stands for all three genders.
        endings = ("er", "s", "e") if _FEMININE(noun) else ("er", "s")
        is_plural = noun.endswith("en") and not is_species(taxon)
        return name if all(a.endswith(endings) for a in adjectives) and not is_plural else None
    article = _OPENING_ARTICLE(text[mention.sentence.start : mention.start])
    if not article or (article[1] == "Die" and not is_species(taxon)):
        return None
    if article[1] == "Die" and (noun.endswith("n") or any(a.endswith("en") for a in adjectives)):
        return None
    return " ".join([*(without_article(word, article[1]) or word for word in adjectives), noun])


def reliable(
    found: Iterable[Attestation], uses: Counter[str], backbone: Backbone
) -> Iterator[tuple[Taxon, str]]:
    by_key: dict[str, list[Attestation]] = defaultdict(list)
    for attestation in found:
        by_key[attestation.key].append(attestation)
    for key, alike in by_key.items():
        forms = sorted(each.base_form for each in alike if each.base_form)
        if (
            forms
            and len({each.taxon.key for each in alike}) == 1
            and uses[key] <= _MOST_USES_A_PAIR * len(alike)
            and not _is_adjective(forms[0], backbone)
            and key not in listed_keys("unspecific", "de")
            and all(usage.source == HARVESTED for usage in backbone.vernacular(forms[0], "de"))
        ):
            yield alike[0].taxon, Counter(forms).most_common(1)[0][0]


def _is_adjective(name: str, backbone: Backbone) -> bool:
    """What is left of "Schwarze oder Gemeine Erle"."""
    return name.isalpha() and bool(backbone.word_roles(name, "de") & Role.FIRST_WORD)


def harvest(data: Path) -> dict[str, list[str]]:
    """German names by accepted name."""
    pipeline = Pipeline(Settings())
    found: list[Attestation] = []
    uses: Counter[str] = Counter()
    for text in training_texts(data):
        analysis = pipeline.analyse(Document("training", text))
        found += attestations(text, analysis)
        uses.update(vernacular_key(m.name, "de") for m in analysis.mentions if not m.scientific)
    names = defaultdict(list)
    for taxon, name in reliable(found, uses, pipeline.backbone):
        names[taxon.name].append(name)
    return names


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    names = harvest(Path(sys.argv[1]))
    rows = [f"{taxon}\t{', '.join(sorted(names[taxon]))}\n" for taxon in sorted(names)]
    text_path(HARVESTED).write_text("".join(["scientific\tde\n", *rows]), encoding="utf-8")
    print(f"{sum(map(len, names.values()))} names of {len(names)} taxa", file=sys.stderr)


if __name__ == "__main__":
    main()
