"""`kgbot enrich`: the documents' vernacular names, as files to contribute."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgbot.cli.options import (
    PATH,
    Group,
    document_option,
    taxon_option,
    together,
    wikidata_options,
    workspace_option,
)

if TYPE_CHECKING:
    from kgbot.publish.names.proposals import Proposals

enrich = Group("enrich", help="Write the names that Wikidata or a checklist lacks, for review.")

_proposal_options = together(
    click.option("--out", "-o", type=PATH, metavar="FILE", help="The file to write."),
    workspace_option,
    click.option(
        "--lang", "languages", multiple=True, metavar="CODES", help="Only these, such as de,en."
    ),
    taxon_option,
    document_option,
    click.option(
        "--evidence",
        type=click.Choice(["curated", "paired", "any"]),
        default="paired",
        help="The least that a name needs: a curator's decision; a text that pairs it with its "
        "scientific name or gives it as a name of the plant; or any linked mention.",
    ),
    click.option("--no-text", is_flag=True, help="Leave out the quotations."),
)
_archive_options = together(
    _proposal_options,
    click.option(
        "--checklist", metavar="NAME", help="The one to compare with, from `kgbot backbone list`."
    ),
    click.option("--title", default="Vernacular plant names", help="The dataset's title."),
    click.option("--creator", help="Who publishes the dataset."),
    click.option(
        "--licence",
        "--license",
        type=click.Choice(["CC-BY", "CC0"], case_sensitive=False),
        default="CC-BY",
        help="Its licence.",
    ),
)


@enrich.command()
@_proposal_options
@wikidata_options
def wikidata(
    out: Path | None,
    workspace: Path,
    languages: Sequence[str],
    taxa: Sequence[str],
    documents: Sequence[str],
    evidence: str,
    no_text: bool,
    contact: str | None,
    endpoint: str | None,
    timeout: int,
) -> None:
    """Write QuickStatements (wikidata.qs) and a report beside them. Wikidata is only read."""
    from kgbot.publish.files import STDOUT, check_output
    from kgbot.publish.wikidata import statements
    from kgbot.publish.wikidata.service import QueryService

    check_output(out := out or Path("wikidata.qs"), workspace)
    report = out.with_name(f"{'wikidata' if out == STDOUT else out.stem}-report.html")
    check_output(report, workspace)
    service = QueryService(endpoint, contact, timeout)
    proposals = _gather(workspace, languages, taxa, documents, evidence)
    result = statements.compare(proposals, service, workspace)
    statements.write(result, out, report, quotes=not no_text)
    print(
        f"Proposed in {out}: {len(result.new):,}. Already in Wikidata: {len(result.known):,}. "
        f"Without a certain item: {len(result.unplaced):,}. Held back: {len(result.held):,}.\n"
        f"Read {report} before you run the statements.",
        file=sys.stderr,
    )
    if result.untitled:
        print(
            f"References to {result.untitled[0]} give only its file name; "
            "describe the documents with `kgbot build --metadata`.",
            file=sys.stderr,
        )


@enrich.command()
@_archive_options
def dwca(**options: Any) -> None:
    """Write a Darwin Core Archive (dwca.zip)."""
    _archive("dwca", **options)


@enrich.command()
@_archive_options
def coldp(**options: Any) -> None:
    """Write a Catalogue of Life Data Package (coldp.zip)."""
    _archive("coldp", **options)


def _archive(
    form: str,
    out: Path | None,
    workspace: Path,
    languages: Sequence[str],
    taxa: Sequence[str],
    documents: Sequence[str],
    evidence: str,
    no_text: bool,
    checklist: str | None,
    title: str,
    creator: str | None,
    licence: str,
) -> None:
    from kgbot.publish import archives
    from kgbot.publish.files import check_output

    check_output(out := out or Path(f"{form}.zip"), workspace)
    proposals = _gather(workspace, languages, taxa, documents, evidence)
    new, compared = archives.lacking(proposals, workspace, checklist)
    write = archives.write_coldp if form == "coldp" else archives.write_dwca
    write(archives.Contribution(new, proposals.backbone, title, creator, licence, not no_text), out)
    print(
        f"Names in {out}: {len(new):,}. Held back: {len(proposals.held):,}. "
        f"Already in {', '.join(compared)}: {len(proposals.fit) - len(new):,}.",
        file=sys.stderr,
    )
    versions = [
        source.version or "" for source in proposals.backbone.sources if source.key == "col"
    ]
    if not checklist and not any("XR" in version.upper() for version in versions):
        print(
            "`kgbot backbone install col` lets it compare with the Catalogue's extended release, "
            "which has the most vernacular names.",
            file=sys.stderr,
        )


def _gather(
    workspace: Path,
    languages: Sequence[str],
    taxa: Sequence[str],
    documents: Sequence[str],
    evidence: str,
) -> "Proposals":
    from kgbot.publish.names.proposals import gather, parse_languages

    return gather(
        workspace,
        languages=parse_languages(languages),
        taxa=taxa,
        documents=documents,
        unpaired=evidence == "any",
        curated_only=evidence == "curated",
    )
