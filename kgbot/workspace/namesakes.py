"""All mentions of one name with the decisions so far, without reading whole documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack

from kgbot.backbone.lookup import Backbone
from kgbot.records import Analysis, BookEntry, Document, Mention, Span
from kgbot.workspace.curation import stored_outcome
from kgbot.workspace.decisions import Decision
from kgbot.workspace.desk import Desk, Reach
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.stored import unpack
from kgbot.workspace.withholding import touches
from kgbot.workspace.workspace import Workspace


class Namesakes(NamedTuple):
    """A name in one stored version of a document. Nothing in a `hidden` passage is given out."""

    name: str
    version: int
    desk: Desk
    hidden: Sequence[Span]

    @property
    def mentions(self) -> list[Mention]:
        """The rejected ones too."""
        return [each for each in self.desk.named(self.name) if self._shows(each)]

    def reach(self, decision: Decision, passage: Span | None) -> Reach:
        taken, spared = self.desk.reach(decision, passage)
        return Reach(list(filter(self._shows, taken)), list(filter(self._shows, spared)))

    def _shows(self, span: Span) -> bool:
        quoted = (span, span.sentence) if isinstance(span, Mention) else (span,)
        return not any(touches(each, self.hidden) for each in quoted)


class _Undecoded(Struct):
    """A block's analysis, whose mentions are left as bytes until one is wanted."""

    mentions: tuple[Raw, ...] = ()
    entries: tuple[BookEntry, ...] = ()


_BLOCK, _MENTION = msgpack.Decoder(_Undecoded), msgpack.Decoder(Mention)


def namesakes(
    workspace: Workspace,
    name: str,
    backbone: Backbone,
    home: str | None = None,
    unmarked: bool = False,
    starts: Mapping[str, Sequence[int]] | None = None,
) -> dict[str, Namesakes]:
    """By document key. Withholdings count as far as the current snapshot reflects them.

    For a decision that is about to be made, give the `home` of its passage, and `unmarked` if it
    adds the name where that is no mention yet. `starts` says where the current snapshot has the
    name in each document, which spares reading the other blocks.
    """
    ledger, found = Ledger(workspace), {}
    decisions = [each for each in workspace.decisions.active() if _bears_on(each, name)]
    added = [each for each in decisions if each.action == "add" and each.name == name]
    unmarked = unmarked or any(each.alike for each in added)
    with workspace.database.reading():
        naming = ledger.naming([name])
        for version in ledger.current():
            own = {each.id for each in decisions if each.is_about(version.key, version.recipe.text)}
            is_whole = bool(own) or version.key == home
            if not (is_whole or unmarked or version.id in naming):
                continue
            if starts is None or is_whole or unmarked:
                blocks = _blocks(ledger, version, unmarked)
            else:
                # Where decisions changed a block, the snapshot may lack a mention.
                offsets = [*starts.get(version.key, ()), *dict(version.recipe.decided_blocks)]
                blocks = ((each, "") for each in ledger.packed_analyses_at(version.id, offsets))
            analysis = _analysis(blocks, name, is_whole, unmarked)
            document = Document(version.key, "")
            if is_whole or unmarked:
                document = workspace.document_version(version.id)
            desk = Desk(document, analysis, backbone)
            for decision in decisions:
                desk.apply(decision, decision.id in own)
            hidden = stored_outcome(workspace, version, backbone).hidden
            found[version.key] = Namesakes(name, version.id, desk, hidden)
    return found


def _bears_on(decision: Decision, name: str) -> bool:
    """An added name replaces the mentions that it overlaps, as "sea kale" does "kale"."""
    if not decision.is_on_mention or not decision.name:
        return False
    is_part = decision.action == "add" and (name in decision.name or decision.name in name)
    return decision.name == name or (is_part and not decision.is_everywhere)


def _analysis(
    blocks: Iterable[tuple[bytes, str]], name: str, with_entries: bool, unmarked: bool
) -> Analysis:
    """The mentions of the name. With `unmarked`, all in the blocks whose text may have it."""
    field, first_word = msgpack.encode("name") + msgpack.encode(name), name.partition(" ")[0]
    mentions, entries = list[Raw](), list[BookEntry]()
    for packed, text in blocks:
        encoded, is_near = unpack(packed), unmarked and first_word in text
        if with_entries or is_near or field in encoded:
            block = _BLOCK.decode(encoded)
            mentions += (each for each in block.mentions if is_near or field in bytes(each))
            entries += block.entries
    return Analysis(tuple(map(_MENTION.decode, mentions)), entries=tuple(entries))


def _blocks(ledger: Ledger, version: Version, with_text: bool) -> Iterator[tuple[bytes, str]]:
    texts = ledger.texts(version.id) if with_text else iter(())
    return ((packed, next(texts, "")) for packed in ledger.packed_analyses(version.id))
