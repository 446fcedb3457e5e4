"""What the Catalogue of Life adds online: names that the backbone lacks, and CoL ids."""

from collections.abc import Sequence

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.linking.abbreviations import ABBREVIATED
from kgbot.linking.checklistbank import ChecklistBank, Name, Question, Reply
from kgbot.names.authors import same_author
from kgbot.records import Link, Taxon

SOURCE = "col-online"

# The service also answers "higherrank", with the genus of a species that it does not know.
_MATCHES = ("exact", "variant", "canonical")
_ACCEPTED = ("accepted", "provisionally accepted")
_WHOLLY_IN_SCOPE = ("Plantae", "Fungi")

# A scientific name and its author.
Citation = tuple[str, str | None]


class OnlineCatalogue:
    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self.service = ChecklistBank()

    def fill_in(self, links: list[Link], citations: dict[int, Citation]) -> None:
        """Replace the links that are missing or guessed, where the catalogue has the very name."""
        open_ = {
            at: citation
            for at, citation in citations.items()
            if not links[at].taxon or links[at].match == "fuzzy"
            if not ABBREVIATED(citation[0])
        }
        found: dict[Citation, Link] = {}
        for attempt in (0, 1):
            questions = {
                (name, author): (name, author or "", hints[attempt])
                for name, author in dict.fromkeys(open_.values())
                if (name, author) not in found and attempt < len(hints := self._kingdoms(name))
            }
            replies = self.service.match(questions.values())
            for citation, question in questions.items():
                if link := self._link(replies.get(question), citation[1]):
                    found[citation] = link
        for at, citation in open_.items():
            links[at] = found.get(citation, links[at])

    def add_ids(self, links: Sequence[Link]) -> list[Link]:
        """Every link to a taxon gets the same id, whatever name it was reached by."""
        taxa = {link.taxon for link in links if link.taxon and "col" not in dict(link.taxon.ids)}
        questions: dict[Taxon, Question] = {
            t: (t.name, t.authorship or "", t.kingdom) for t in taxa
        }
        replies = self.service.match(sorted(questions.values()))
        identified = {}
        for taxon, question in questions.items():
            usage = _matched(replies.get(question), taxon.authorship)
            if usage and usage.status in _ACCEPTED and self._known(usage, _kingdom(usage)) == taxon:
                identified[taxon] = replace(taxon, ids=(*taxon.ids, ("col", usage.id)))
        return [
            replace(link, taxon=identified[link.taxon]) if link.taxon in identified else link
            for link in links
        ]

    def _kingdoms(self, name: str) -> Sequence[str]:
        """The hints to try in turn. Without one, a homonym may come back as an animal."""
        genus = self._backbone.scientific(name.removeprefix("× ").partition(" ")[0])
        return [genus[0].taxon.kingdom] if genus else ["Plantae", ""]

    def _link(self, reply: Reply | None, authorship: str | None) -> Link | None:
        usage = _matched(reply, authorship)
        if not usage:
            return None
        chain = [usage, *usage.classification]
        is_synonym = usage.status == "synonym"
        if not is_synonym and usage.status not in _ACCEPTED:
            return None
        taxon = self._taxon(chain[is_synonym:], _kingdom(usage))
        if not taxon:
            return None
        how = f"a synonym of {chain[1].name}" if is_synonym else "accepted"
        reason = f"{usage.name} is {how} in the Catalogue of Life (online)."
        return Link(
            taxon, "online", 0.97, usage.name if usage.name != taxon.name else None, (), (reason,)
        )

    def _taxon(self, chain: Sequence[Name], kingdom: str) -> Taxon | None:
        """The backbone's taxon, or a new one under its nearest ancestor in the backbone."""
        if not chain:
            return None
        accepted, *ancestors = chain
        if known := self._known(accepted, kingdom):
            return known
        parent = next(filter(None, (self._known(above, kingdom) for above in ancestors)), None)
        if not parent or (parent.rank == "kingdom" and kingdom not in _WHOLLY_IN_SCOPE):
            return None
        key = f"{kingdom}/{accepted.rank}/{accepted.name.replace(' ', '_')}"
        if self._backbone.taxon(key):
            key += "_" + (accepted.authorship or accepted.id).replace(" ", "_")
        ids = (("col", accepted.id),)
        return Taxon(
            key, accepted.name, accepted.rank, kingdom, accepted.authorship, parent.key, ids, SOURCE
        )

    def _known(self, name: Name, kingdom: str) -> Taxon | None:
        for usage in self._backbone.scientific(name.name):
            author = usage.authorship or (usage.status == "accepted" and usage.taxon.authorship)
            if (
                usage.status != "misapplied"
                and usage.taxon.kingdom == kingdom
                and (usage.taxon.rank == name.rank or " " in name.name)
                and not (author and name.authorship and not same_author(author, name.authorship))
            ):
                return usage.taxon
        return None


def _matched(reply: Reply | None, authorship: str | None) -> Name | None:
    usage = reply.usage if reply and reply.type in _MATCHES else None
    if usage and authorship and usage.authorship and not same_author(usage.authorship, authorship):
        return None
    return usage


def _kingdom(usage: Name) -> str:
    return next(
        (name.name for name in (usage, *usage.classification) if name.rank == "kingdom"), ""
    )
