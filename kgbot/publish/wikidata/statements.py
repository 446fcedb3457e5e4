"""QuickStatements for the names that Wikidata lacks, and a report to read before running them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader

from kgbot.output.columns import one_line
from kgbot.publish.files import whole_text
from kgbot.publish.names.attestations import Attestation
from kgbot.publish.names.forms import name_key
from kgbot.publish.names.languages import wikidata_code
from kgbot.publish.names.proposals import Proposal, Proposals
from kgbot.publish.names.references import reference
from kgbot.publish.wikidata.items import find_items
from kgbot.publish.wikidata.service import QueryService

_REFERENCES = 3
_LONGEST_STRING = 1500
_CACHE = "wikidata-items.json"


class Comparison(NamedTuple):
    """`new` has each name with its item; a name in `unplaced` has the reason as its doubt."""

    new: list[tuple[str, Proposal]]
    known: list[Proposal]
    unplaced: list[Proposal]
    held: list[Proposal]

    @property
    def untitled(self) -> list[str]:
        """The documents that a reference can cite only by their file name."""
        cited = (
            use.document for _, proposal in self.new for use in proposal.evidence[:_REFERENCES]
        )
        return sorted({d.key for d in cited if not d.title and not d.identifier})


def compare(proposals: Proposals, service: QueryService, workspace: Path) -> Comparison:
    result = Comparison([], [], [], proposals.held)
    items = find_items(service, {proposal.taxon for proposal in proposals.fit}, workspace / _CACHE)
    for proposal in proposals.fit:
        found = items[proposal.taxon.key]
        if not (language := wikidata_code(proposal.language)):
            doubt = f"Wikidata may not know the language {proposal.language}"
            result.unplaced.append(proposal._replace(doubt=doubt))
        elif len(found) != 1:
            several = f"several items fit: {', '.join(item.id for item in found)}"
            doubt = several if found else "no item has both an id of the taxon and its name"
            result.unplaced.append(proposal._replace(doubt=doubt))
        elif name_key(proposal.name, language) in found[0].common_names:
            result.known.append(proposal)
        else:
            result.new.append((found[0].id, proposal))
    return result


def write(comparison: Comparison, statements: Path, report: Path, quotes: bool) -> None:
    templates = Environment(loader=PackageLoader("kgbot.publish", "data"), autoescape=True)
    page = templates.get_template("report.html").render(
        comparison=comparison,
        doubts=Counter(proposal.doubt for proposal in comparison.held).most_common(),
        reference=reference,
        references=_REFERENCES,
        quotes=quotes,
    )
    with whole_text(statements) as commands, whole_text(report) as text:
        commands.writelines(_command(*each, quotes) for each in comparison.new)
        text.write(page)


def _command(item: str, proposal: Proposal, quotes: bool) -> str:
    fields = [item, "P1843", _string(proposal.name, proposal.language)]
    for number, use in enumerate(proposal.evidence[:_REFERENCES]):
        group = [field for pair in _reference(use, quotes) for field in pair]
        fields += ["!" * (number > 0) + group[0], *group[1:]]
    return "\t".join(fields) + "\n"


def _reference(use: Attestation, quotes: bool) -> Iterator[Sequence[str]]:
    work = reference(use.document)
    if work.item:
        yield "S248", work.item
    else:
        if work.doi:
            yield "S356", _string(work.doi.upper())
        elif work.url:
            yield "S854", _string(work.url)
        yield "S1476", _string(work.title, use.document.declared_language or use.mention.language)
        yield from (("S2093", _string(author)) for author in work.authors)
        if work.year:
            yield "S577", f"+{work.year}-00-00T00:00:00Z/9"
    if use.page:
        yield "S304", _string(use.page)
    if quotes:
        yield "S1683", _string(use.quote, use.mention.language)


def _string(text: str, language: str | None = None) -> str:
    """QuickStatements has no escapes, so what would end a string, field or command is replaced."""
    plain = one_line(text).replace('"', "'").replace("|", "¦")
    plain = re.sub(r"(?<=/)\*|\*(?=/)", "∗", plain)[:_LONGEST_STRING].strip()
    return f'{wikidata_code(language) or "und"}:"{plain}"' if language else f'"{plain}"'
