"""What speaks for and against each candidate: the name, the words around it, and the book."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from kgbot.inference import Columns
from kgbot.linking.candidates import FAR, Candidates
from kgbot.linking.habits import habits
from kgbot.linking.readings import Origin
from kgbot.linking.setting import REGIONS
from kgbot.linking.taxa import GENUS, NONE, SPECIES, Kinship
from kgbot.linking.usage import HOMES
from kgbot.structure.wording import Kind
from kgbot.text.folding import without_accents
from kgbot.text.word_types import numbered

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


def link_evidence(found: Candidates) -> Columns:
    """A row for each candidate."""
    of_mention = {**_of_mention(found), **_of_wording(found)}
    of_mention |= habits(found, of_mention)
    columns: dict[str, ArrayLike] = {
        name: column[found.mention] for name, column in of_mention.items()
    }
    for name, source in found.sources.items():
        columns[f"{name}_kinship"] = found.taxa.kinship(found.taxon, source.taxa[found.mention])
    for name in ("partner", "entry", "defined"):
        columns[f"is_{name}"] = columns[f"{name}_kinship"] == Kinship.SAME
    for name in ("entry", "previous", "scientific_before", "scientific_after"):
        same = columns[f"{name}_kinship"] == Kinship.SAME
        habit = np.maximum(columns[f"{name}_habit_near"], columns[f"{name}_habit_book"]) * same
        columns["habit"] = np.maximum(columns.get("habit", 0), habit)
    return {**columns, **_of_reading(found), **_of_sound(found), **_of_book(found)}


def _of_mention(found: Candidates) -> dict[str, NDArray[np.generic]]:
    wording, mentions = found.wording, found.wording.mentions
    senses, standing, books = found.name_facts[:, found.name]
    return {
        "senses": senses,
        "standing": standing,
        "books": books,
        "own_score": found.scores,
        "own_level": found.taxa.level[found.own],
        "rank": wording.ranks,
        "in_body": wording.in_body(wording.firsts),
        "old_latin": np.array([m.label == "la_species" for m in mentions]),
        "group": np.array([m.label.endswith("_fam") for m in mentions])
        | (found.taxa.level[found.own] > GENUS),
        "plural": np.array([m.name.endswith(("s", "en")) for m in mentions]),
        "confidence": np.array([m.confidence for m in mentions]),
        "tokens": wording.stops - wording.firsts,
        "uses": (uses := np.bincount(found.keys)[found.keys]),
        "share_of_names": uses / (len(mentions) + 20),
        "letters": np.array([len(m.name) for m in mentions]),
        "pair_kind": found.pair_kinds,
        "in_heading": found.in_heading,
        "as_in_heading": found.as_in_heading,
        "into_entry": found.into_entry,
        "announced": found.announced,
        "into_list": found.numbers - found.list_starts,
        "list_length": np.bincount(found.list_starts)[found.list_starts],
        "list_unknown": np.bincount(found.list_starts, found.own == NONE)[found.list_starts]
        / np.bincount(found.list_starts)[found.list_starts],
        "kind": wording.kinds[wording.firsts],
        "before": wording.kind_at(wording.firsts - 1),
        "after": wording.kind_at(wording.stops),
    }


def _of_wording(found: Candidates) -> dict[str, NDArray[np.generic]]:
    """How each source stands to the mention."""
    wording, columns = found.wording, dict[str, NDArray[np.generic]]()
    for name, source in found.sources.items():
        columns[f"{name}_distance"] = found.distance(source.mentions)
        columns[f"{name}_linked"] = found.own[source.mentions] == source.taxa
        columns[f"{name}_agrees"] = found.agreement[name]
        columns[f"{name}_rank"] = np.where(source.mentions >= 0, wording.ranks[source.mentions], -1)
        if name not in ("partner", "entry", "defined", "list_opener"):
            first, stop = found.between(source.mentions)
            none = FAR * (source.mentions < 0)
            columns[f"{name}_words"] = wording.plain(first, stop) + none
            columns[f"{name}_paragraphs"] = wording.paragraphs(first, stop + 1) + none
    after = found.sources["scientific_after"].mentions
    columns["before_scientific"] = wording.kind_at(wording.firsts[after] - 1) * (after >= 0)
    # In "oak, Quercus; ash, Fraxinus" a scientific name belongs to the name before it.
    for side, step in (("before", 1), ("after", -1)):
        others = found.sources[f"scientific_{side}"].mentions
        columns[f"names_since_{side}"] = np.where(others >= 0, step * (found.numbers - others), FAR)
    bracket = np.isin(wording.kind_at(wording.stops[after]), (Kind.CLOSING,))
    columns["scientific_bracketed"] = bracket & (after >= 0)
    return columns


def _of_reading(found: Candidates) -> Columns:
    taxa, taxon, mention = found.taxa, found.taxon, found.mention
    _, flags, share, regional_share, as_listed = found.options[:, found.place]
    origins, observations = flags.astype(np.intp), taxa.observations[taxon]
    unknown = np.where(found.name_facts[2, found.name[mention]] > 0, 0, -1)
    rivals = np.bincount(
        mention, observations * (found.place >= 0) * (taxa.level[taxon] == SPECIES)
    )
    epithets = numbered(
        [
            *(t.name.rpartition(" ")[2][:-2] if t else "" for t in taxa.all),
            *(m.name.rpartition(" ")[2].lower()[:-2] for m in found.wording.mentions),
        ]
    )[0]
    return {
        **{
            str(origin.name).lower(): origins & int(origin) > 0
            for origin in Origin
            if origin is not Origin.BOOKS
        },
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
    spelling, names = numbered(mention.name for mention in found.wording.mentions)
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
    named, firsts = found.named, found.wording.firsts
    # A species is compared with species, and a genus with all its members.
    group = np.where(
        taxa.level == SPECIES,
        taxa.species,
        np.where(taxa.level == GENUS, taxa.genus, taxa.family),
    )
    groups = np.concatenate(
        [level[found.own[named]] for level in (taxa.species, taxa.genus, taxa.family)]
    )
    members = np.tile(named, 3)[groups > NONE]
    groups = groups[groups > NONE]
    counts = np.bincount(groups, minlength=taxa.groups)
    species = np.unique(found.own[named][taxa.level[found.own[named]] == SPECIES])
    of_species = np.bincount(
        taxa.genus[found.own[named]], taxa.level[found.own[named]] == SPECIES, taxa.groups
    )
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
        "named": counts[group[taxon]] / np.sqrt(len(named) + 1),
        "share_of_genus": counts[group[taxon]] / (of_species[taxa.genus[taxon]] + 1),
        "species_of_genus": np.bincount(taxa.genus[species], minlength=taxa.groups)[
            taxa.genus[taxon]
        ],
        "definitions": defined,
        "share_defined": (definitions.searchsorted(own, "right") - definitions.searchsorted(own))
        / (defined + 0.5),
    }


def _of_homes(found: Candidates) -> Columns:
    """Whether the taxon is from where the book's other plants are, and of their kingdom."""
    taxa = found.taxa
    spoken_of = np.unique(found.own[found.own > NONE])
    homes = taxa.homes & ~HOMES["cult"]
    known = homes[spoken_of][homes[spoken_of] > 0]
    sharing = (np.arange(HOMES["cult"])[:, None] & known > 0).sum(axis=1)
    region = found.setting.region
    at_home = HOMES[("eu", "na", "au")[REGIONS.index(region)]] if region else 0
    fungi = (taxa.fungus[spoken_of].sum() + 0.1) / (len(spoken_of) + 1)
    own = homes[found.taxon]
    return {
        "home_share": np.where(own > 0, (sharing[own] + 1) / (len(known) + 2), -1),
        "in_region": np.where((own > 0) & (at_home > 0), own & at_home > 0, 0.5),
        "kingdom_share": np.where(taxa.fungus[found.taxon], fungi, 1 - fungi) > 0.3,
        "before_linnaeus": (found.setting.year or 1900) < 1753,
    }
