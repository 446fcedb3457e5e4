"""The names of a workspace that can be proposed to others, and those that are held back."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.errors import UsageError
from kgbot.publish.names.attestations import BASES, Attestation, attestations
from kgbot.publish.names.forms import name_key
from kgbot.publish.names.vetting import Verdict, Vetting
from kgbot.publish.resources import publishable
from kgbot.publish.selection import find_documents, find_taxa
from kgbot.read.fields import language_code
from kgbot.records import Taxon


class Proposal(NamedTuple):
    """`evidence` has the best passage of each document, the weightiest first."""

    name: str
    language: str
    taxon: Taxon
    evidence: tuple[Attestation, ...]
    doubt: str | None = None


class Proposals(NamedTuple):
    """`backbone` is the one that the names were judged with."""

    fit: list[Proposal]
    held: list[Proposal]
    backbone: Backbone


def gather(
    folder: str | os.PathLike[str],
    *,
    languages: Sequence[str] = (),
    taxa: Sequence[str] = (),
    documents: Sequence[str] = (),
    unpaired: bool = False,
    curated_only: bool = False,
) -> Proposals:
    """`unpaired` also takes the names that only a name table links to their taxon."""
    graph = publishable(folder)
    snapshot, iris = graph.hold(), graph.iris
    backbone = open_backbone(graph.workspace.folder)
    keys = {iris.key(node.value) for node in find_documents(snapshot.store, documents)}
    wanted = {iris.key(node.value) for node in find_taxa(snapshot.store, iris, taxa)}
    uses = attestations(graph.workspace, backbone, keys or None, unpaired)
    proposals = [
        proposal
        for proposal in _proposals(
            (u for u in uses if u.basis == "curated" or not curated_only), backbone
        )
        if (not languages or proposal.language in languages)
        and (not taxa or proposal.taxon.key in wanted)
    ]
    proposals.sort(key=lambda each: (each.taxon.name, each.language, each.name))
    fit = [proposal for proposal in proposals if not proposal.doubt]
    return Proposals(fit, [proposal for proposal in proposals if proposal.doubt], backbone)


def parse_languages(values: Iterable[str]) -> list[str]:
    """Codes from options such as "de,fr" or "German"."""
    codes = []
    for value in (part for listed in values for part in listed.replace(",", " ").split()):
        if not (code := language_code(value)):
            raise UsageError(f"{value!r} is not a language; give codes such as de,en.")
        codes.append(code)
    return list(dict.fromkeys(codes))


def _proposals(uses: Iterable[Attestation], backbone: Backbone) -> Iterable[Proposal]:
    vetting = Vetting(backbone)
    names: defaultdict[object, defaultdict[str, list[tuple[Attestation, Verdict]]]]
    names = defaultdict(lambda: defaultdict(list))
    for use in uses:
        names[name_key(use.written, use.language)][use.taxon.key].append((use, vetting.judge(use)))
    for by_taxon in names.values():
        for judged in by_taxon.values():
            yield _proposal(judged, shared=len(by_taxon) > 1)


def _proposal(judged: list[tuple[Attestation, Verdict]], shared: bool) -> Proposal:
    sound = [(use, verdict) for use, verdict in judged if not verdict.doubt]
    judged = sorted(
        sound or judged, key=lambda each: (BASES.index(each[0].basis), not each[0].partner)
    )
    best, verdict = judged[0]
    doubt = verdict.doubt
    if not doubt and shared and not verdict.listed and best.basis != "curated":
        doubt = "the documents give it to several taxa"
    evidence: dict[str, Attestation] = {}
    for use, _ in judged:
        evidence.setdefault(use.document.key, use)
    [(name, _)] = Counter(verdict.form for _, verdict in judged).most_common(1)
    return Proposal(name, best.language, best.taxon, tuple(evidence.values()), doubt)
