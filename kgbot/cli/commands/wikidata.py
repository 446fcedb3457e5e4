"""`kgbot backbone install wikidata`"""

from typing import Annotated

import typer

from kgbot.cli.checklists import install, print_next_step
from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.cli.publishing import ContactOption, TaxonOption, TimeoutOption, WikidataOption

app = typer.Typer()


@install.command("wikidata")
def install_wikidata(
    languages: Annotated[
        list[str], typer.Option("--lang", metavar="CODES", help="The names' languages: de,fr,it.")
    ] = ["de,en"],  # noqa: B006
    taxa: TaxonOption = None,
    contact: ContactOption = None,
    endpoint: WikidataOption = None,
    timeout: TimeoutOption = 70,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Fetch vernacular names and CoL, GBIF and IPNI ids from Wikidata."""
    from kgbot.cli.summary import build_progress
    from kgbot.publish.names.proposals import parse_languages
    from kgbot.publish.wikidata import checklist
    from kgbot.publish.wikidata.service import QueryService
    from kgbot.workspace.workspace import Workspace

    codes, service = parse_languages(languages), QueryService(endpoint, contact, timeout)
    with Workspace.create(workspace).writing("`kgbot backbone`"), build_progress() as progress:
        counts = checklist.install_wikidata(workspace, service, codes, taxa or (), progress).counts
    taxa_found = counts.get("identifier", 0)
    names = sum(counts.values()) - taxa_found
    print(f"Installed wikidata: {names:,} vernacular names, and the ids of {taxa_found:,} taxa.")
    print_next_step(workspace)
