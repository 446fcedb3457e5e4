"""`kgbot enrich`: the documents' vernacular names, as files to contribute."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.cli.publishing import (
    ContactOption,
    DocumentOption,
    TaxonOption,
    TimeoutOption,
    WikidataOption,
)

if TYPE_CHECKING:
    from kgbot.publish.names.proposals import Proposals

app = typer.Typer()
enrich = typer.Typer(
    no_args_is_help=True, help="Write the names that Wikidata or a checklist lacks, for review."
)
app.add_typer(enrich, name="enrich")


class Evidence(StrEnum):
    curated = "curated"
    paired = "paired"
    any = "any"


class Licence(StrEnum):
    by = "CC-BY"
    zero = "CC0"


Out = Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="The file to write.")]
Languages = Annotated[
    list[str] | None, typer.Option("--lang", metavar="CODES", help="Only these, such as de,en.")
]
EvidenceOption = Annotated[
    Evidence,
    typer.Option(
        "--evidence",
        help="The least that a name needs: a curator's decision, a pair with its scientific name "
        "in the text, or any linked mention.",
    ),
]
NoText = Annotated[bool, typer.Option("--no-text", help="Leave out the quotations.")]


@enrich.command()
def wikidata(
    out: Out = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    languages: Languages = None,
    taxa: TaxonOption = None,
    documents: DocumentOption = None,
    evidence: EvidenceOption = Evidence.paired,
    no_text: NoText = False,
    contact: ContactOption = None,
    endpoint: WikidataOption = None,
    timeout: TimeoutOption = 70,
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


@enrich.command("coldp", help="Write a Catalogue of Life Data Package (coldp.zip).")
@enrich.command("dwca", help="Write a Darwin Core Archive (dwca.zip).")
def archive(
    context: typer.Context,
    out: Out = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    languages: Languages = None,
    taxa: TaxonOption = None,
    documents: DocumentOption = None,
    evidence: EvidenceOption = Evidence.paired,
    no_text: NoText = False,
    checklist: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The one to compare with, from `kgbot backbone list`."),
    ] = None,
    title: Annotated[str, typer.Option(help="The dataset's title.")] = "Vernacular plant names",
    creator: Annotated[str | None, typer.Option(help="Who publishes the dataset.")] = None,
    licence: Annotated[
        Licence, typer.Option("--licence", "--license", case_sensitive=False, help="Its licence.")
    ] = Licence.by,
) -> None:
    from kgbot.publish import archives
    from kgbot.publish.files import check_output

    check_output(out := out or Path(f"{context.info_name}.zip"), workspace)
    proposals = _gather(workspace, languages, taxa, documents, evidence)
    new, compared = archives.lacking(proposals, workspace, checklist)
    write = archives.write_coldp if context.info_name == "coldp" else archives.write_dwca
    write(archives.Contribution(new, proposals.backbone, title, creator, licence, not no_text), out)
    print(
        f"Names in {out}: {len(new):,}. Held back: {len(proposals.held):,}. "
        f"Already in {', '.join(compared)}: {len(proposals.fit) - len(new):,}.",
        file=sys.stderr,
    )
    if not checklist and "col" not in compared:
        print("`kgbot backbone install col` lets it compare with the Catalogue.", file=sys.stderr)


def _gather(
    workspace: Path,
    languages: list[str] | None,
    taxa: list[str] | None,
    documents: list[str] | None,
    evidence: Evidence,
) -> "Proposals":
    from kgbot.publish.names.proposals import gather, parse_languages

    return gather(
        workspace,
        languages=parse_languages(languages or ()),
        taxa=taxa or (),
        documents=documents or (),
        unpaired=evidence == Evidence.any,
        curated_only=evidence == Evidence.curated,
    )
