"""What speaks for and against each candidate: the name, the words around it, and the book."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from kgbot.inference import Arrays, Columns
from kgbot.linking.candidates import FAR, SOURCES, Candidates
from kgbot.linking.habits import HABITS, habits
from kgbot.linking.readings import Origin
from kgbot.linking.setting import REGIONS
from kgbot.linking.taxa import GENUS, NONE, SPECIES, Kinship
from kgbot.linking.topics import topics
from kgbot.linking.usage import HOMES
from kgbot.text.folding import without_accents
from kgbot.text.word_types import nonzero, numbered, sorted_distinct

# More of each of these can only speak for a taxon.
TRENDS = dict.fromkeys(
    (
        "default",
        "usual",
        "standard",
        "share",
        "regional_share",
        "confidence",
        "named",
        "share_of_genus",
        "share_defined",
        "is_partner",
        "is_entry",
        "is_defined",
        "in_region",
        "as_listed",
        "habit",
    ),
    1,
) | {"to_named": -1}

_TODAY = 2000
_HOME_OF_REGION: dict[str | None, int] = {
    region: HOMES[home] for region, home in zip(REGIONS, ("eu", "na", "au"), strict=True)
}
# For each two sets of homes, whether they have one in common.
_SHARE_A_HOME = np.bitwise_and.outer(*[np.arange(HOMES["cult"])] * 2) > 0
_ORIGIN_NAMES = [origin.name.lower() for origin in Origin if origin is not Origin.BOOKS]
_ORIGIN_BITS = np.array([[Origin[name.upper()].value] for name in _ORIGIN_NAMES])


def link_evidence(found: Candidates) -> Columns:
    """A row for each candidate."""
    of_mention = {**_of_mention(found), **_of_wording(found)}
    of_mention |= habits(found, of_mention)
    columns = {name: column[found.mention] for name, column in of_mention.items()}
    kinship = found.taxa.kinship(found.taxon, found.suggested[:, found.mention])
    columns |= _by_source("kinship", kinship)
    same = dict(zip(SOURCES, kinship == Kinship.SAME, strict=True))
    columns |= {f"is_{name}": same[name] for name in SOURCES[:3]}
    habit = np.array([columns[f"{name}_habit_near"] for name in HABITS])
    habit = np.maximum(habit, [columns[f"{name}_habit_book"] for name in HABITS])
    columns["habit"] = (habit * [same[name] for name in HABITS]).max(axis=0, initial=0)
    return {**columns, **_of_reading(found), **_of_sound(found), **_of_book(found), **topics(found)}


def _by_source(feature: str, rows: NDArray[Any]) -> Arrays:
    """Columns from a row for each of the sources, or for each of the last so many."""
    return dict(zip(_column_names(feature, len(rows)), rows, strict=True))


@cache
def _column_names(feature: str, count: int) -> list[str]:
    return [f"{name}_{feature}" for name in SOURCES[-count:]]


def _of_mention(found: Candidates) -> Arrays:
    texts, mentions = found.texts, found.texts.mentions
    list_length = np.bincount(found.list_starts)[found.list_starts]
    return {
        "senses": found.senses,
        "standing": found.standing,
        "books": found.books,
        "own_score": found.scores,
        "own_level": found.taxa.level[found.own],
        "rank": texts.ranks,
        "in_body": texts.in_body(texts.firsts),
        "old_latin": np.array([m.label == "la_species" for m in mentions]),
        "group": np.array([m.label.endswith("_fam") for m in mentions])
        | (found.taxa.level[found.own] > GENUS),
        "plural": np.array([m.name.endswith(("s", "en")) for m in mentions]),
        "confidence": np.array([m.confidence for m in mentions]),
        "tokens": texts.stops - texts.firsts,
        "uses": (uses := np.bincount(found.keys)[found.keys]),
        "share_of_names": uses / (texts.sizes[texts.text] + 20),
        "letters": np.array([len(m.name) for m in mentions]),
        "pair_kind": found.pair_kinds,
        "in_heading": found.in_heading,
        "as_in_heading": found.as_in_heading,
        "into_entry": found.into_entry,
        "announced": found.announced,
        "list_length": list_length,
        "list_unknown": np.bincount(found.list_starts, found.own == NONE)[found.list_starts]
        / list_length,
        "kind": texts.kinds[texts.firsts],
        "before": texts.kind_at(texts.firsts - 1),
        "after": texts.kind_at(texts.stops),
    }


def _of_wording(found: Candidates) -> Arrays:
    """How each source stands to the mention."""
    texts, others = found.texts, found.suggesters
    exists, beside = others >= 0, slice(SOURCES.index("before_list"), None)
    first, stop = found.between(others[beside])
    before, after = others[-2:]
    return {
        **_by_source("distance", found.distances),
        **_by_source("agrees", found.agreement),
        **_by_source("rank", np.where(exists, texts.ranks[others], -1)),
        **_by_source("words", np.where(exists[beside], texts.plain(first, stop), FAR)),
        **_by_source(
            "paragraphs", np.where(exists[beside], texts.paragraphs(first, stop + 1), FAR)
        ),
        "before_scientific": texts.kind_at(texts.firsts[after] - 1) * exists[-1],
        # In "oak, Quercus; ash, Fraxinus" a scientific name belongs to the name before it.
        "names_since_before": np.where(exists[-2], found.numbers - before, FAR),
        "names_since_after": np.where(exists[-1], after - found.numbers, FAR),
    }


def _of_reading(found: Candidates) -> Columns:
    taxa, taxon, mention = found.taxa, found.taxon, found.mention
    _, flags, share, regional_share, as_listed = found.options[:, found.place]
    origins, observations = flags.astype(np.intp), taxa.observations[taxon]
    unknown = np.where(found.books[mention] > 0, 0, -1)
    rivals = np.bincount(
        mention, observations * (found.place >= 0) * (taxa.level[taxon] == SPECIES)
    )
    epithets = numbered(
        [
            *(t.name.rpartition(" ")[2][:-2] if t else "" for t in taxa.all),
            *(m.name.rpartition(" ")[2].lower()[:-2] for m in found.texts.mentions),
        ]
    )[0]
    return {
        **dict(zip(_ORIGIN_NAMES, origins & _ORIGIN_BITS > 0, strict=True)),
        "share": np.where(found.place >= 0, share, unknown),
        "regional_share": np.where(found.place >= 0, regional_share, unknown),
        "as_listed": as_listed,
        "own_kinship": taxa.kinship(taxon, found.own[mention]),
        "same_epithet": epithets[taxon] == epithets[len(taxa.all) + mention],
        "level": taxa.level[taxon],
        "observations": observations,
        "share_observed": (observations + 1) / (rivals[mention] + 1),
        "renown": taxa.books[taxon],
        "cultivated": taxa.homes[taxon] & HOMES["cult"] > 0,
    }


def _of_sound(found: Candidates) -> Columns:
    """How like the genus or the epithet a word of the name is, as "Violen" is like Viola."""
    spelling, names = numbered(mention.name for mention in found.texts.mentions)
    size = len(found.taxa.all)
    pairs, row = np.unique(spelling[found.mention] * size + found.taxon, return_inverse=True)
    own = _outer_words(names)[:, pairs // size]
    latin = _outer_words([t.name if t else "" for t in found.taxa.all])[:, pairs % size]
    return {
        f"like_{part}": np.maximum(
            *(cpdist(words, others, scorer=JaroWinkler.similarity) for words in own)
        )[row]
        for part, others in zip(("genus", "epithet"), latin, strict=True)
    }


def _outer_words(names: Sequence[str]) -> NDArray[np.object_]:
    """The first word of each name, and the last, in lower case and without accents."""
    plain = without_accents("\n".join(names).casefold()).replace("-", " ").split("\n")
    words = [name.split() or [""] for name in plain]
    return np.array([[each[at] for each in words] for at in (0, -1)], object)


def _of_book(found: Candidates) -> Columns:
    """What the rest of the document says for each taxon."""
    taxa, taxon, mention = found.taxa, found.taxon, found.mention
    named, firsts = found.named, found.texts.firsts
    # A species is compared with species, and a genus with all its members.
    group = np.where(
        taxa.level == SPECIES,
        taxa.species,
        np.where(taxa.level == GENUS, taxa.genus, taxa.family),
    )
    groups = np.concatenate(
        [level[found.own[named]] for level in (taxa.species, taxa.genus, taxa.family)]
    )
    members = np.concatenate([named] * 3)[groups > NONE]
    groups = groups[groups > NONE]
    counts = np.bincount(groups, minlength=taxa.groups)
    species = sorted_distinct(found.own[named][taxa.level[found.own[named]] == SPECIES])
    of_species = np.bincount(
        taxa.genus[found.own[named]], taxa.level[found.own[named]] == SPECIES, taxa.groups
    )
    species_of_genus = np.bincount(taxa.genus[species], minlength=taxa.groups)
    of_species[NONE] = species_of_genus[NONE] = 0
    named_in_text = np.bincount(found.texts.text[named], minlength=len(found.texts.all))
    columns: dict[str, ArrayLike] = {}
    for name, wanted in (("to_named", group[taxon]), ("to_genus", taxa.genus[taxon])):
        nearest = found.nearest(wanted, mention, groups, members)
        columns[name] = np.where(nearest >= 0, abs(firsts[nearest] - firsts[mention]), FAR)
    definitions = np.sort(
        found.keys[found.definers] * taxa.groups + group[found.given[found.definers]]
    )
    own = found.keys[mention] * taxa.groups + group[taxon]
    defined = np.bincount(found.keys[found.definers], minlength=found.keys.max() + 1)[
        found.keys[mention]
    ]
    return {
        **columns,
        **_of_homes(found),
        "named": counts[group[taxon]] / np.sqrt(named_in_text[taxa.text[taxon]] + 1),
        "share_of_genus": counts[group[taxon]] / (of_species[taxa.genus[taxon]] + 1),
        "species_of_genus": species_of_genus[taxa.genus[taxon]],
        "definitions": defined,
        "share_defined": (definitions.searchsorted(own, "right") - definitions.searchsorted(own))
        / (defined + 0.5),
    }


def _of_homes(found: Candidates) -> Columns:
    """Whether the taxon is from where the book's other plants are, and of their kingdom."""
    taxa, settings = found.taxa, [text.setting for text in found.texts.all]
    spoken_of = nonzero(np.bincount(found.own)[1:]) + 1
    homes, text = taxa.homes & ~HOMES["cult"], taxa.text[found.taxon]
    by_home = np.zeros((len(settings), HOMES["cult"]), np.float32)
    np.add.at(by_home, (taxa.text[spoken_of], homes[spoken_of]), 1)
    own, sharing = homes[found.taxon], by_home @ _SHARE_A_HOME
    at_home = np.array([_HOME_OF_REGION.get(setting.region, 0) for setting in settings])[text]
    fungi = np.bincount(taxa.text[spoken_of], taxa.fungus[spoken_of], len(settings))
    fungi = ((fungi + 0.1) / (by_home.sum(axis=1) + 1))[text]
    return {
        "home_share": np.where(own > 0, (sharing[text, own] + 1) / (sharing[text, -1] + 2), -1),
        "in_region": np.where((own > 0) & (at_home > 0), own & at_home > 0, 0.5),
        "kingdom_share": np.where(taxa.fungus[found.taxon], fungi, 1 - fungi) > 0.3,
        "century": np.array([(s.year or _TODAY) // 100 for s in settings]).clip(17, 19)[text],
        "before_linnaeus": np.array([setting.before_linnaeus for setting in settings])[text],
    }
