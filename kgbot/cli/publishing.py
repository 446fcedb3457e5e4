"""Options that the commands which publish a graph share."""

import click

from kgbot.cli.options import together

profile_option = click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="NAME",
    help="full (the default), skos, annotations or no-text; no-text can join another.",
)
taxon_option = click.option(
    "--taxon",
    "taxa",
    multiple=True,
    metavar="NAME",
    help="Only this taxon and those below; repeatable.",
)
document_option = click.option(
    "--document",
    "documents",
    multiple=True,
    metavar="KEY",
    help="Only this document, folder or wildcard; repeatable.",
)
contact_option = click.option(
    "--contact",
    envvar="KGBOT_CONTACT",
    show_envvar=True,
    metavar="EMAIL|URL",
    help="How Wikimedia can reach you; it is sent in the User-Agent.",
)
wikidata_options = together(
    contact_option,
    click.option(
        "--endpoint",
        envvar="KGBOT_WIKIDATA_URL",
        show_envvar=True,
        metavar="URL",
        help="A mirror of Wikidata's query service.",
    ),
    click.option(
        "--timeout",
        type=click.IntRange(1),
        default=70,
        metavar="SECONDS",
        help="How long to wait for a reply.",
    ),
)
