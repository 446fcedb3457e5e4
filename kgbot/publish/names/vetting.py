"""Whether one use of a name shows that it is a name of its taxon, and in which form.

A wrong proposal costs other people's time and trust, so every doubt holds a name back. A curator's
decision settles the doubts about its meaning, but not those about its form.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import HARVESTED, RECALLED, RECALLED_FURTHER, USUAL_SENSES
from kgbot.extract.folk_names import is_description
from kgbot.extract.speakers import UNKNOWN, is_transcribed, language_of_people
from kgbot.linking.lineage import Lineages, is_species
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import is_obsolete, vernacular_key
from kgbot.publish.names import forms
from kgbot.publish.names.attestations import Attestation
from kgbot.publish.names.forms import with_proper_capitals
from kgbot.records import Taxon, Usage
from kgbot.workspace.review import SURE_CONFIDENCE, review_status

# One was gathered from pairs in texts and the others from memory, so they are no second witness.
_NO_WITNESS = frozenset({HARVESTED, RECALLED, RECALLED_FURTHER})

_ADJECTIVE = re.compile(r"[a-zäöüß]{2,}e[mnrs]?").fullmatch
_LATIN_LETTER = re.compile("[A-Za-z]")
_LATIN_ENDING = re.compile(r"(?:us|um|is|a|e|i+|os|on)$")


class Verdict(NamedTuple):
    """`doubt` says why the name is held back. `listed` is whether a name table agrees with it."""

    form: str
    doubt: str | None = None
    listed: bool = False


class Vetting:
    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self._lineages = Lineages(backbone)

    def judge(self, use: Attestation) -> Verdict:
        written, language = use.written, use.language
        if not forms.is_well_formed(written):
            return Verdict(written, "abbreviated or damaged")
        if doubt := _doubtful_language(use):
            return Verdict(written, doubt)
        usages = self._backbone.vernacular(written, language, but=_NO_WITNESS)
        listed = any(usage.taxon.key == use.taxon.key for usage in usages)
        if not is_species(use.taxon) and not use.taxon.rank.endswith(("genus", "section")):
            form = forms.group_form(written, language)
        else:
            form = forms.listed_form(written, [usage.name for usage in usages], language)
            form = form or forms.unlisted_form(
                written, use.before.lower(), language, self._backbone
            )
        if form is None:
            return Verdict(written, "base form uncertain")
        if language == "en":
            form = with_proper_capitals(form, self._backbone)
        if scientific_key(form) in scientific_key(use.taxon.name).split() or (
            not listed and self._backbone.is_scientific(form) and use.basis != "curated"
        ):
            return Verdict(form, "a scientific name")
        if use.basis == "curated":
            return Verdict(form, None, listed)
        if is_description(use.mention):
            return Verdict(form, "a description")
        usual = [usage.taxon for usage in usages if usage.source == USUAL_SENSES]
        senses = usual or [usage.taxon for usage in usages]
        doubt = self._other_sense(use.taxon, senses, listed) or _doubtful_partner(use, usages)
        if not doubt and is_species(use.taxon) and len({taxon.key for taxon in usual}) > 1:
            doubt = "the name of several taxa"
        if not doubt and not listed:
            doubt = _unsupported(use, form)
        # The usual senses include old spellings, so that old books are linked.
        if not doubt and all(usage.source == USUAL_SENSES for usage in usages):
            doubt = self._misspelt(form, use)
        return Verdict(form, doubt, listed)

    def _misspelt(self, form: str, use: Attestation) -> str | None:
        """A letter or two away from a listed name of the taxon is that name, spelt otherwise."""
        key, reach = vernacular_key(form, use.language), 1 if len(form) < 9 else 2
        near = any(
            0 < Levenshtein.distance(key, vernacular_key(usage.name, use.language)) <= reach
            for usage in self._backbone.names(use.taxon)
            if usage.language == use.language and usage.source not in (HARVESTED, USUAL_SENSES)
        )
        odd = near or is_obsolete(form, use.language)
        return "an obsolete or damaged spelling" if odd else None

    def _other_sense(self, taxon: Taxon, senses: list[Taxon], listed: bool) -> str | None:
        """A text may write "Tannen (Abies religiosa)" and mean one kind of them."""
        if any(sense.key == taxon.key for sense in senses):
            return None
        if any(self._lineages.contains(sense, taxon) for sense in senses):
            return "the name of a wider group"
        return "the name of another taxon" if senses and not listed else None


def _doubtful_language(use: Attestation) -> str | None:
    """Others file a name under its language, and expect it in that language's script."""
    if use.language == UNKNOWN:
        return "a foreign name of unknown language"
    if is_transcribed(use.language) and _LATIN_LETTER.search(use.written):
        return "a transcription from another script"
    spoken = language_of_people(use.region or "")
    return "a translation of another people's name" if spoken not in (None, use.language) else None


def _doubtful_partner(use: Attestation, usages: Sequence[Usage]) -> str | None:
    """The maple family's name did not pass to the Sapindaceae when these took the maples in."""
    if not (partner := use.partner):
        return None
    if review_status(partner) or partner.qualifier or partner.cultivar:
        return "the scientific name is uncertain or qualified"
    vouched = is_species(use.taxon) and any(
        usage.taxon.key == use.taxon.key and usage.source != USUAL_SENSES for usage in usages
    )
    if vouched or _same_plant(partner.name, use.taxon):
        return None
    return "given to a synonym, which may have meant another plant"


def _unsupported(use: Attestation, form: str) -> str | None:
    """The doubts about a name that rests on the text alone."""
    language = use.language
    if not (use.partner or use.folk_name) or use.mention.confidence < SURE_CONFIDENCE:
        return "not surely a name of this taxon"
    if form.lower().endswith(forms.endings("things", language)):
        return "a part or product"
    if use.before.endswith("-") or (language == "de" and _is_adjective(use.before)):
        return "perhaps only the end of the name"
    return None


def _is_adjective(word: str) -> bool:
    word = word[:1].lower() + word[1:]
    return bool(_ADJECTIVE(word)) and word not in forms.endings("determiners", "de")


def _same_plant(written: str, taxon: Taxon) -> bool:
    """Whether the last word is kept, as in a move to another genus but not in a merger."""
    if taxon.rank == "family" and scientific_key(written) in forms.endings("families", "la"):
        return True
    old, new = (_LATIN_ENDING.sub("", scientific_key(n).split()[-1]) for n in (written, taxon.name))
    return Levenshtein.distance(old, new) <= 1
