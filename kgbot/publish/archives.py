"""Proposed names as a Catalogue of Life Data Package or a Darwin Core Archive."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import yaml
from jinja2 import Environment, PackageLoader

from kgbot.backbone.installed import installed_checklists
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import HARVESTED, RECALLED, RECALLED_FURTHER, USUAL_SENSES
from kgbot.errors import UsageError
from kgbot.graph.vocabulary import IPNI_LSID, id_addresses
from kgbot.output.columns import one_line, write_csv
from kgbot.publish.files import whole_file
from kgbot.publish.names.attestations import Attestation
from kgbot.publish.names.languages import three_letter_code, two_letter_code
from kgbot.publish.names.proposals import Proposal, Proposals
from kgbot.publish.names.references import reference
from kgbot.publish.wikidata.checklist import WIKIDATA
from kgbot.records import Source, Taxon

# ChecklistBank and GBIF take no dataset that restricts its use more than these do.
LICENCES = {
    "CC0": "http://creativecommons.org/publicdomain/zero/1.0/legalcode",
    "CC-BY": "http://creativecommons.org/licenses/by/4.0/legalcode",
}
_DWC, _DC = "http://rs.tdwg.org/dwc/terms/", "http://purl.org/dc/terms/"
# Bytes of an option that were not UTF-8, and what else XML cannot hold.
_NO_CHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")

Table = list[Sequence[object]]


class Contribution(NamedTuple):
    """`quotes` is whether each name's remarks quote its passage."""

    proposals: Sequence[Proposal]
    backbone: Backbone
    title: str
    creator: str | None
    licence: str
    quotes: bool


def lacking(
    proposals: Proposals, folder: str | os.PathLike[str], checklist: str | None = None
) -> tuple[list[Proposal], list[str]]:
    """The fit names that a checklist lacks, and the keys of the sources that were compared.

    By default that is the Catalogue of Life; without it, the other checklists that were added;
    without any, the shipped tables that come from outside kgbot.
    """
    backbone = proposals.backbone
    known = [source.key for source in backbone.sources]
    if checklist and checklist not in known:
        raise UsageError(f"There is no checklist {checklist!r}; there are {', '.join(known)}.")
    manifests = (each.manifest for each in installed_checklists(Path(folder)))
    added = [m.source.key for m in manifests if m.taxonomy and m.source.key != WIKIDATA]
    others = {HARVESTED, RECALLED, RECALLED_FURTHER, USUAL_SENSES, WIKIDATA, *backbone.own_sources}
    keys = [checklist] if checklist else ["col"] if "col" in added else added
    keys = keys or [key for key in known if key not in others]
    return [
        proposal
        for proposal in proposals.fit
        if not any(
            usage.source in keys and usage.taxon.key == proposal.taxon.key
            for usage in backbone.vernacular(proposal.name, proposal.language)
        )
    ], keys


def write_coldp(contribution: Contribution, path: Path) -> None:
    taxa = _with_ancestors(contribution)
    usages: Table = [
        (
            "ID",
            "parentID",
            "status",
            "rank",
            "scientificName",
            "authorship",
            "code",
            "alternativeID",
        )
    ]
    for taxon in taxa.values():
        ids = ",".join(_scoped(scheme, identifier) for scheme, identifier in taxon.ids)
        parent = taxon.parent if taxon.parent in taxa else None
        row = taxon.key, parent, "accepted", taxon.rank, taxon.name, taxon.authorship
        usages.append((*row, "botanical", ids))
    names: Table = [("taxonID", "name", "language", "referenceID", "remarks")]
    references: Table = [("ID", "citation", "author", "title", "issued", "doi", "link")]
    numbers: dict[str, str] = {}
    for proposal, use in _uses(contribution):
        if (key := use.document.key) not in numbers:
            numbers[key], work = f"r{len(numbers) + 1}", reference(use.document)
            cited = numbers[key], work.citation, "; ".join(work.authors), work.title, work.year
            references.append((*cited, work.doi, work.link))
        language = three_letter_code(proposal.language)
        remarks = _remarks(use, contribution.quotes)
        names.append((proposal.taxon.key, proposal.name, language, numbers[key], remarks))
    metadata: dict[str, object] = {
        "title": _legible(contribution.title),
        "description": _description(contribution, taxa.values()),
        "issued": _today(),
        "version": _today(),
        "license": str(contribution.licence).lower().replace("-", " "),
        "creator": [{"organisation": _creator(contribution)}],
    }
    tables = {"NameUsage.csv": usages, "VernacularName.csv": names, "Reference.csv": references}
    text = yaml.safe_dump(metadata, allow_unicode=True, sort_keys=False)
    _write_zip(path, tables, {"metadata.yaml": text})


def write_dwca(contribution: Contribution, path: Path) -> None:
    taxa = _with_ancestors(contribution)
    core: Table = [
        (
            *("taxonID", "parentNameUsageID", "scientificName", "scientificNameAuthorship"),
            *("taxonRank", "taxonomicStatus", "kingdom", "scientificNameID"),
        )
    ]
    for taxon in taxa.values():
        parent = taxon.parent if taxon.parent in taxa else None
        name = f"{taxon.name} {taxon.authorship or ''}".strip()
        ipni = dict(taxon.ids).get("ipni")
        row = taxon.key, parent, name, taxon.authorship, taxon.rank, "accepted", taxon.kingdom
        core.append((*row, ipni and IPNI_LSID + ipni))
    identifiers: Table = [("taxonID", "identifier")]
    identifiers += [(key, url) for key in taxa for _, url in id_addresses(taxa[key])]
    names: Table = [("taxonID", "vernacularName", "language", "source", "taxonRemarks")]
    for proposal, use in _uses(contribution):
        cited = reference(use.document).citation, _remarks(use, contribution.quotes)
        names.append(
            (proposal.taxon.key, proposal.name, two_letter_code(proposal.language), *cited)
        )
    extensions = {"VernacularName": names, "Identifier": identifiers}
    templates = Environment(loader=PackageLoader("kgbot.publish", "data"), autoescape=True)
    meta = templates.get_template("meta.xml").render(
        core=_terms(core), extensions={name: _terms(table) for name, table in extensions.items()}
    )
    eml = templates.get_template("eml.xml").render(
        title=_legible(contribution.title),
        creator=_creator(contribution),
        date=_today(),
        description=_description(contribution, taxa.values()),
        licence=contribution.licence,
        licence_url=LICENCES[contribution.licence],
    )
    tables = {f"{name}.csv": table for name, table in {"Taxon": core, **extensions}.items()}
    _write_zip(path, tables, {"meta.xml": meta, "eml.xml": eml})


def _terms(table: Table) -> list[str]:
    return [f"{_DC if n in ('identifier', 'language', 'source') else _DWC}{n}" for n in table[0]]


def _scoped(scheme: str, identifier: str) -> str:
    """An id under its scope in ChecklistBank, which knows those of POWO only as whole LSIDs."""
    scope = "inat" if scheme == "inaturalist" else scheme
    return f"{scope}:{IPNI_LSID * (scheme == 'powo')}{identifier}"


def _creator(contribution: Contribution) -> str:
    """Both formats require one."""
    return _legible(contribution.creator or "Not stated")


def _uses(contribution: Contribution) -> Iterator[tuple[Proposal, Attestation]]:
    return ((proposal, use) for proposal in contribution.proposals for use in proposal.evidence)


def _with_ancestors(contribution: Contribution) -> dict[str, Taxon]:
    """Parents come before their children."""
    taxa = (proposal.taxon for proposal in contribution.proposals)
    lines = ((*reversed(contribution.backbone.ancestors(taxon)), taxon) for taxon in taxa)
    return {taxon.key: taxon for line in lines for taxon in line}


def _remarks(use: Attestation, quotes: bool) -> str:
    parts = [use.page and f"p. {one_line(use.page)}", quotes and f"“{use.quote}”"]
    remarks = ": ".join(str(part) for part in parts if part)
    return "; ".join(filter(None, [use.region and f"region or people: {use.region}", remarks]))


def _description(contribution: Contribution, taxa: Iterable[Taxon]) -> str:
    used = {taxon.source for taxon in taxa}
    sources = [_credit(source) for source in contribution.backbone.sources if source.key in used]
    return (
        "Vernacular names that documents attest, found by kgbot. "
        f"The classification follows {'; '.join(sources) or 'the Catalogue of Life'}."
    )


def _credit(source: Source) -> str:
    return one_line(f"{source.credit or source.title} ({source.licence})")


def _legible(text: str) -> str:
    return _NO_CHARACTER.sub("\ufffd", one_line(text))


def _today() -> str:
    return datetime.now(UTC).date().isoformat()


def _write_zip(path: Path, tables: Mapping[str, Table], texts: Mapping[str, str]) -> None:
    # A zip file is written with seeks, which a compressed stream does not allow.
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in tables.items():
            write_csv(rows, table := io.StringIO())
            archive.writestr(name, table.getvalue())
        for name, text in texts.items():
            archive.writestr(name, text)
    with whole_file(path) as file:
        file.write(content.getvalue())
