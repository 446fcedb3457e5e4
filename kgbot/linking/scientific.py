"""What a scientific name means by itself, with no document around it."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import INFERRED
from kgbot.linking.lineage import Lineages, distinct, taxa_of
from kgbot.linking.links import revised, unlinked
from kgbot.linking.spelling import CONFUSION, VARIANT, Speller
from kgbot.names.authors import excluded_authors, is_misapplied, same_author
from kgbot.names.scientific import epithet_stem, scientific_key, standard_name
from kgbot.records import Link, Taxon, Usage
from kgbot.text.wordlists import word_lists

OLD_LATIN = "la"

_LISTS = word_lists("kgbot.linking", "scientific")
# Surnames alone: no bracketed author, and no word such as "non" or "hort.".
_PLAIN_AUTHORS = re.compile(
    r"(?>(?:[A-ZÀ-Þ][\w'-]*+|et|ex|and|f|fil|de|v[ao]n|[ .,&\d])+)"
).fullmatch
_SECTION = re.compile(r"(\w+) (?:subg|subgen|sect|subsect|ser)\. ").match
# Among namesakes, a bare name means the principal rank: the genus Rosa, not its section.
_PRINCIPAL_RANKS = ("species", "genus", "family", "order", "class", "phylum", "kingdom")
_SPECIES_TO_PLACE_A_GENUS = 3
_SHORTEST_FAMILY_STEM = 5
# One homonym's plant is the well-known one if it is observed this many times as often as any other.
_DOMINANCE, _FEW_OBSERVATIONS = 10, 10
_AMONG_HOMONYMS = 0.88
# A respelt name scores this much if only variant spellings were changed.
_VARIANT_SCORE = 0.88
_CACHED = 1 << 16
_ONLY_NEAR = "No checklist has this name, though one is near to it."
_UNKNOWN = Link(reasons=("No checklist has this name.",))


class ScientificNames:
    def __init__(self, backbone: Backbone, lineages: Lineages) -> None:
        self._backbone = backbone
        self._lineages = lineages
        self._titles = {source.key: source.title for source in backbone.sources}
        self._accepted_in = {key: (f"Accepted in {title}.",) for key, title in self._titles.items()}
        self._speller = Speller(backbone)
        self.taxon = lru_cache(_CACHED)(self._taxon)
        self._unlisted_word = lru_cache(_CACHED)(self._uninomial)
        self.family_key = lru_cache(_CACHED)(self._family_key)
        genera = backbone.prepared_list("genera of families")
        self._genera_of = lru_cache(None)(lambda family: frozenset(genera(family)))

    def _taxon(self, name: str) -> Taxon | None:
        """That of a listed name."""
        link = self.listed(name) if name else None
        return link.taxon if link else None

    def _family_key(self, genus: str) -> str | None:
        taxon = self.taxon(genus)
        family = taxon and self._lineages.at_rank(taxon, "family")
        return family.key if family else None

    def in_family(self, genera: Sequence[str], family: Taxon) -> list[str]:
        """Those of the genera, given as keys, that belong to the family."""
        if members := self._genera_of(family.key):
            return list(filter(members.__contains__, genera))
        return [genus for genus in genera if self.family_key(genus) == family.key]

    def link(self, name: str, authorship: str | None = None, new: bool = False) -> Link:
        """The listed name, or else the one that it stands for.

        `new` marks a name that the text publishes, which is no misspelling of an older one.
        """
        return self.listed(name, authorship) or self.unlisted(name, authorship, new)

    def listed(self, name: str, authorship: str | None = None) -> Link | None:
        """The link of the name as it is spelt; None if no checklist has it."""
        usages = self._backbone.scientific(name)
        if not usages:
            return None
        if authorship and (" " in name or authorship.rstrip(".") not in _LISTS["before_linnaeus"]):
            link = self._by_author(usages, authorship)
            return link if link.taxon else self._as_before(name, authorship, link) or link
        plain = len(usages) == 1 and usages[0].status != "misapplied"
        link = self._to(usages[0]) if plain else self._among(usages)
        if not link.taxon:
            link = self._as_before(name, None, link) or self._best_known(usages, link) or link
        elif link.match == "synonym" and " " in name:
            link = self._with_older_senses(name, link)
        if link.taxon and " " not in name and self._is_better_known_elsewhere(name, link.taxon):
            return unlinked("The name is also that of a genus outside the plants.", [link.taxon])
        return link

    def _with_older_senses(self, name: str, link: Link) -> Link:
        """An uncited synonym may be the herbalists' name for another plant; its book must tell."""
        older = taxa_of(self._backbone.vernacular(name, OLD_LATIN))
        if not older or link.taxon in older:
            return link
        return _preferred(link, older, "Before Linnaeus the name meant another plant.")

    @cached_property
    def _shipped(self) -> "ScientificNames | None":
        backbone = self._backbone.without_checklists()
        return ScientificNames(backbone, Lineages(backbone)) if backbone else None

    def _as_before(self, name: str, authorship: str | None, undecided: Link) -> Link | None:
        """The shipped tables' link, for a name that the added checklists leave `undecided`.

        They hold the names that are in use, where a full checklist has every homonym too.
        """
        link = self._shipped and self._shipped.link(name, authorship)
        if not link or not link.taxon or not (taxon := self._backbone.current(link.taxon)):
            return None
        misread = link.match == "fuzzy" and link.score < _VARIANT_SCORE
        if misread and self._backbone.is_scientific(name):
            return None
        if taxon.name != link.taxon.name and link.match == "exact":
            link = replace(link, match="synonym", matched_name=link.taxon.name)
        reason = "The added checklists leave the name open, so the shipped tables decide."
        return _preferred(replace(link, taxon=taxon), undecided.candidates, reason)

    def _best_known(self, usages: Sequence[Usage], undecided: Link) -> Link | None:
        """Of homonyms, the one whose epithet lives on in by far the most observed plant."""
        proper = [usage for usage in usages if usage.taxon in undecided.candidates]
        seen = {u.taxon: self._backbone.prior(u.taxon) for u in proper if u.status != "misapplied"}
        if len(seen) < 2:
            return None
        most, next_most = sorted(seen.values(), reverse=True)[:2]
        usage = next(usage for usage in proper if seen.get(usage.taxon) == most)
        kept = " " in usage.name and epithet_stem(usage.name) == epithet_stem(usage.taxon.name)
        if not kept or most <= _DOMINANCE * (next_most + _FEW_OBSERVATIONS):
            return None
        return _preferred(
            self._to(usage), undecided.candidates, "Of the homonyms, this is the well-known one."
        )

    def _is_better_known_elsewhere(self, genus: str, taxon: Taxon) -> bool:
        """Drosophila is a genus of fungi too, but nobody records it."""
        return not self._backbone.prior(taxon) and self._backbone.foreign(genus)

    def unlisted(self, name: str, authorship: str | None = None, new: bool = False) -> Link:
        """The link of a name that no checklist has, through a listed one where that is safe."""
        link = self._through_listed(name, authorship, new)
        return link if link.taxon or new else self._as_before(name, authorship, link) or link

    def _through_listed(self, name: str, authorship: str | None, new: bool) -> Link:
        if section := _SECTION(name):
            genus = self.listed(section[1])
            candidates = [genus.taxon] if genus and genus.taxon else []
            return unlinked("No checklist has this part of the genus.", candidates)
        words = scientific_key(name).split()
        if len(words) == 2 and words[1] in _LISTS["no_epithets"]:
            genus_link = self.link(words[0])
            return revised(
                genus_link, None, 1, f"“{words[1]}” is no epithet, so this is the genus."
            )
        if "x" in words[2:3]:
            return self._cross(words)
        if len(words) > 3 and (standard := standard_name(name)) != name:
            return self.link(standard, authorship, new)
        if len(words) == 3 and words[1] == words[2]:
            species = self.link(f"{words[0]} {words[1]}", authorship, new)
            return revised(
                species, None, 0.95, "No checklist has this autonym; it is of its species."
            )
        if new:
            return unlinked("The name is marked as new, and no checklist has it.")
        if len(words) == 1:
            return self._unlisted_word(words[0], authorship)
        if len(words) == 2:
            return self._binomial(words, authorship)
        return self._infraspecific(words, authorship) if len(words) == 3 else _UNKNOWN

    def _binomial(self, words: Sequence[str], authorship: str | None) -> Link:
        spellings = self._speller.binomials(*words)
        link = self._respelt(spellings, authorship)
        if not link.taxon or spellings[0][0] < CONFUSION:
            return link
        cost, meant = spellings[0]
        if authorship and any(
            same_author(author, authorship)
            for author in filter(None, map(_author, self._backbone.scientific(meant)))
        ):
            return link
        if self._speller.odds(" ".join(words), meant, cost, self._backbone.prior(link.taxon)) > 0:
            return link
        return unlinked(_ONLY_NEAR, [link.taxon])

    def _cross(self, words: Sequence[str]) -> Link:
        """A hybrid formula names its parents in either order."""
        genus, first, _, *other = words
        swapped = [*other, "x", genus, first] if len(other) == 2 else [genus, *other, "x", first]
        return self.listed(" ".join(swapped)) or _UNKNOWN

    def _uninomial(self, word: str, authorship: str | None) -> Link:
        if epithets := self._speller.epithets(word):
            return self._former_genus(word, epithets)
        if word.endswith("aceae") and (family := self._former_family(word)):
            return family
        run_together = (f"{word[:at]} {word[at:]}" for at in range(4, min(len(word) - 4, 20)))
        spellings = [
            (CONFUSION, name) for name in run_together if self._backbone.is_scientific(name)
        ]
        if spellings:
            return self._respelt(spellings, authorship)
        spellings = self._speller.uninomials(word)
        link = self._respelt(spellings, authorship)
        if not link.taxon:
            return link
        # With no epithet to confirm it, a misreading or another ending may be another genus.
        cost, meant = spellings[0]
        if word.isalpha() and (cost >= CONFUSION or word[-1] != meant[-1]):
            return unlinked(_ONLY_NEAR, [link.taxon])
        return link

    def _former_genus(self, genus: str, epithets: Sequence[str]) -> Link:
        """The checklists have this genus only in the synonyms of species."""
        links = (self.listed(f"{genus} {epithet}") for epithet in epithets)
        species = distinct(link.taxon for link in links if link and link.taxon)
        genera = distinct(filter(None, (self._lineages.at_rank(s, "genus") for s in species)))
        if len(genera) != 1 or len(species) < _SPECIES_TO_PLACE_A_GENUS:
            return unlinked("The checklists have this genus only in synonyms of species.", genera)
        reason = f"All {len(species)} species listed under this genus are now in {genera[0].name}."
        return Link(genera[0], "synonym", 0.8, genus.capitalize(), (), (reason,))

    def _former_family(self, name: str) -> Link | None:
        """A family's name goes with the genus that it is formed from."""
        stem = name.removesuffix("aceae")
        if len(stem) < _SHORTEST_FAMILY_STEM:
            return None
        links = (self.listed(stem + ending) for ending in ("", *sorted(_LISTS["genus_endings"])))
        genera = [link.taxon for link in links if link and link.taxon and link.match == "exact"]
        families = distinct(filter(None, (self._lineages.at_rank(g, "family") for g in genera)))
        # Among algae and fungi, old names with this ending often stood for whole classes.
        if len(families) != 1 or not self._lineages.is_vascular(families[0]):
            return None
        reason = f"The name is formed from {genera[0].name}, which is now in {families[0].name}."
        return Link(families[0], "synonym", 0.8, name.capitalize(), (), (reason,))

    def _infraspecific(self, words: Sequence[str], authorship: str | None) -> Link:
        """An unknown variety may be a species today, so its species is only a candidate."""
        genus, epithet, last = words
        for closed_up in (f"{genus} {epithet}{last}", f"{genus}{epithet} {last}"):
            if self._backbone.scientific(closed_up):
                return self._respelt([(CONFUSION, closed_up)], authorship)
        spellings = [(0.0, f"{genus} {epithet}")]
        if not self._backbone.scientific(spellings[0][1]):
            spellings = self._speller.binomials(genus, epithet)[:1]
        for cost, species in spellings:
            if self._backbone.scientific(f"{species} {last}"):
                return self._respelt([(cost, f"{species} {last}")], authorship)
            links = (self.listed(species), self.listed(f"{genus} {last}"))
            candidates = distinct(link.taxon for link in links if link and link.taxon)
            return unlinked("No checklist has this name below the species.", candidates)
        return _UNKNOWN

    def _respelt(self, spellings: Sequence[tuple[float, str]], authorship: str | None) -> Link:
        if not spellings:
            return _UNKNOWN
        cost = spellings[0][0]
        rivals = [name for more, name in spellings if more < cost + VARIANT]
        links = [link for name in rivals if (link := self.listed(name, authorship))]
        taxa = distinct(link.taxon for link in links if link.taxon)
        if len(taxa) > 1:
            return unlinked("No checklist has this name, and several are as near to it.", taxa)
        if not links:
            return _UNKNOWN
        link = next((link for link in links if link.taxon), links[0])
        meant = link.matched_name or link.accepted_name or rivals[0].capitalize()
        how = "a variant spelling" if cost < CONFUSION else "a misspelling or misreading"
        reason = f"No checklist has this name; it is taken as {how} of {meant}."
        return revised(link, "fuzzy", 0.95 - 0.15 * cost, reason)

    def _by_author(self, usages: Sequence[Usage], authorship: str) -> Link:
        if is_misapplied(authorship):
            reason = f"“{authorship}” marks the name as misapplied."
            return unlinked(reason, taxa_of(usages))
        cited = [(usage, author) for usage in usages if (author := _author(usage))]
        agreeing = [(usage, author) for usage, author in cited if same_author(author, authorship)]
        if excluded := excluded_authors(authorship):
            agreeing = [pair for pair in agreeing if not same_author(pair[1], excluded)]
        if agreeing:
            return self._among([usage for usage, _ in agreeing], f"The author {authorship} agrees.")
        if excluded:
            reason = f"“{authorship}” marks the name as a homonym, and no listed author agrees."
            return unlinked(reason, taxa_of(usages))
        refuted = {usage.taxon.key for usage, _ in cited}
        if possible := [usage for usage in usages if usage.taxon.key not in refuted]:
            return self._among(possible)
        listed_author = cited[0][1]
        reason = f"The checklists have this name from “{listed_author}”, not from “{authorship}”."
        taxa = taxa_of(usages)
        recombined = " " in usages[0].name and all(author.startswith("(") for _, author in cited)
        if recombined and len(taxa) == 1 and _PLAIN_AUTHORS(authorship):
            reason += " Several authors often made the same combination, but it may be a homonym."
            return revised(self._among(usages), None, 0.6, reason)
        return unlinked(reason, taxa)

    def _among(self, usages: Sequence[Usage], *reasons: str) -> Link:
        """The first source with the name decides.

        In it, an accepted name beats a synonym, and a legitimate name its later homonyms.
        """
        proper = [usage for usage in usages if usage.status != "misapplied"]
        if not proper:
            reason = "The checklists have this name only as misapplied."
            return unlinked(reason, taxa_of(usages))
        first = [usage for usage in proper if usage.source == proper[0].source]
        best = [usage for usage in first if usage.status == "accepted"] or first
        best = [usage for usage in best if not usage.illegitimate] or best
        best = [usage for usage in best if usage.taxon.rank in _PRINCIPAL_RANKS] or best
        taxa = taxa_of(best)
        if len(taxa) == 1:
            return self._to(best[0], reasons)
        if (taxon := self._lineages.covering(taxa)) in taxa:
            return self._to(next(usage for usage in best if usage.taxon == taxon), reasons)
        return unlinked("The name is a homonym, or a synonym of several taxa.", taxa)

    def _to(self, usage: Usage, reasons: tuple[str, ...] = ()) -> Link:
        taxon = usage.taxon
        if usage.status == "accepted":
            return Link(taxon, "exact", 1.0, None, (), self._accepted_in[usage.source] + reasons)
        if usage.source == INFERRED:
            reason = f"kgbot infers that {usage.name} is {taxon.name}; no checklist says so."
            return Link(taxon, "synonym", 0.9, usage.name, (), (reason, *reasons))
        reason = f"{usage.name} is a synonym of {taxon.name} in {self._titles[usage.source]}."
        return Link(taxon, "synonym", 0.98, usage.name, (), (reason, *reasons))


def _author(usage: Usage) -> str | None:
    return usage.authorship or (usage.taxon.authorship if usage.status == "accepted" else None)


def _preferred(link: Link, taxa: Sequence[Taxon], reason: str) -> Link:
    """The rivals stay as candidates, since the document may speak for one of them."""
    rivals = tuple(taxon for taxon in taxa if taxon != link.taxon)
    return replace(revised(link, None, _AMONG_HOMONYMS, reason), candidates=rivals)
