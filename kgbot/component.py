"""kgbot as a spaCy pipeline component: `nlp.add_pipe("kgbot")`."""

from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from kgbot import api
from kgbot.records import Mention

SPANS = "kgbot"


class Component:
    """Sets each plant name as an entity, with its taxon's key as `kb_id_`.

    Its entities replace those that they overlap. An entity takes in whole tokens, so it can be
    wider than the name; `span._.mention` has the exact offsets. Names that share a token are all
    in `doc.spans["kgbot"]`, but only the longest is an entity.
    """

    def __init__(self, lang: str | None, workspace: str | None, model: str | None) -> None:
        api.settings(workspace, model)
        self._lang, self._workspace, self._model = api.stated_language(lang), workspace, model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            texts = [doc.text for doc in batch]
            found = api.tag_all(texts, self._lang, workspace=self._workspace, model=self._model)
            yield from map(self._annotated, batch, found)

    @staticmethod
    def _annotated(doc: Doc, mentions: list[Mention]) -> Doc:
        spans = []
        for mention in mentions:
            key = mention.link.taxon.key if mention.link.taxon else ""
            span = doc.char_span(
                mention.start, mention.end, mention.label, key, alignment_mode="expand"
            )
            if span is not None:
                # As bytes, which `Doc.to_bytes` and `nlp.pipe(n_process=...)` can carry.
                doc.user_data.setdefault(_slot(span), msgspec.msgpack.encode(mention))
                spans.append(span)
        covered = {token.i for span in spans for token in span}
        others = [
            entity for entity in doc.ents if covered.isdisjoint(range(entity.start, entity.end))
        ]
        doc.set_ents([*others, *filter_spans(spans)])
        doc.spans[SPANS] = spans
        return doc


@Language.factory(
    "kgbot",
    default_config={"lang": None, "workspace": None, "model": None},
    assigns=["doc.ents", "doc.spans", "token.ent_type", "token.ent_iob", "token.ent_kb_id"],
)
def make_component(
    nlp: Language, name: str, lang: str | None, workspace: str | None, model: str | None
) -> Component:
    return Component(lang, workspace, model)


def _slot(span: Span) -> str:
    return f"{SPANS} {span.start_char} {span.end_char} {span.label_} {span.kb_id_}"


def _mention(span: Span) -> Mention | None:
    packed = span.doc.user_data.get(_slot(span))
    return None if packed is None else msgspec.msgpack.decode(packed, type=Mention)


Span.set_extension("mention", getter=_mention, force=True)
Span.set_extension("link", getter=lambda span: (m := _mention(span)) and m.link, force=True)
Span.set_extension(
    "accepted_name", getter=lambda span: (m := _mention(span)) and m.accepted_name, force=True
)
