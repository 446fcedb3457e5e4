"""The Python API for texts and names, which works with no set-up."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kgbot.errors import UsageError
from kgbot.linking.lists import load_list_linker
from kgbot.read.fields import language_code
from kgbot.records import Analysis, Document, Link, Mention, StrPath

if TYPE_CHECKING:
    from kgbot.graph.knowledge import KnowledgeGraph
    from kgbot.pipeline import Pipeline, Settings


def tag(
    text: str,
    lang: str | None = None,
    *,
    workspace: StrPath | None = None,
    model: StrPath | None = None,
) -> list[Mention]:
    """The plant names in a text, in order, each with its link.

    The language is detected unless given. `workspace` brings that workspace's checklists.

    >>> [(m.text, m.accepted_name) for m in tag("Die Blätter des Spitzwegerichs heilen.")]
    [('Spitzwegerichs', 'Plantago lanceolata')]
    """
    return list(analyse(text, lang, workspace=workspace, model=model).mentions)


def tag_all(
    texts: Iterable[str | None],
    lang: str | None = None,
    *,
    workspace: StrPath | None = None,
    model: StrPath | None = None,
) -> list[list[Mention]]:
    """What `tag` finds in each text; for short ones, several times as fast.

    A missing value, as in a pandas column, has no names.

    >>> [[m.text for m in found] for found in tag_all(["A meadow of Bellis perennis.", None])]
    [['Bellis perennis'], []]
    """
    if isinstance(texts, str):
        raise UsageError("tag_all takes several texts; for one, call tag.")
    language = stated_language(lang)
    documents = [_document("" if _is_missing(text) else text, language) for text in texts]
    analyses = _pipeline(workspace, model).analyse_all(documents)
    return [list(analysis.mentions) for analysis in analyses]


def analyse(
    text: str,
    lang: str | None = None,
    *,
    stages: str | Iterable[str] = (),
    workspace: StrPath | None = None,
    model: StrPath | None = None,
) -> Analysis:
    """All that `tag` finds, with the name pairs, and what the `stages` add.

    >>> analyse("Prof. Heer found edelweiss near Zermatt.", stages="people").people[0].name
    'Heer'
    """
    document = _document(text, stated_language(lang))
    return _pipeline(workspace, model, stages).analyse(document)


def _pipeline(
    workspace: StrPath | None, model: StrPath | None, stages: str | Iterable[str] = ()
) -> "Pipeline":
    from kgbot.pipeline import load_pipeline  # Linking needs none of its slow imports.

    return load_pipeline(settings(workspace, model, stages))


def _document(text: object, language: str | None) -> Document:
    if not isinstance(text, str):
        raise UsageError(f"The text must be a str, not {type(text).__name__}.")
    return Document("", text, language=language)


def _is_missing(value: object) -> bool:
    """None, or what pandas has in its place."""
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))


def link(
    name: str, lang: str | None = None, *, workspace: StrPath | None = None, online: bool = False
) -> Link:
    """What a scientific or vernacular name means. If that is unknown or open, `taxon` is None.

    >>> link("Rosmarinus officinalis L.").accepted_name
    'Salvia rosmarinus'
    >>> link("hemlock").accepted_name is None
    True
    """
    return link_all([name], lang, workspace=workspace, online=online)[0]


def link_all(
    names: Iterable[str | None],
    lang: str | None = None,
    *,
    workspace: StrPath | None = None,
    online: bool = False,
) -> list[Link]:
    """A link for each name, in order. A missing value, as in a pandas column, stays unlinked.

    >>> [link.accepted_name for link in link_all(["Gänseblümchen", None])]
    ['Bellis perennis', None]
    """
    if isinstance(names, str):
        raise UsageError("link_all takes several names; for one, call link.")
    linker = load_list_linker(_checked(workspace), online)
    return linker.link_names(
        (n if isinstance(n, str) else "" for n in names), stated_language(lang)
    )


def open(folder: StrPath = "kg") -> "KnowledgeGraph":
    """The graph of a workspace that `build` made: `open("kg").query("commonest-plants")`."""
    from kgbot.building import open_graph

    return open_graph(folder)


def settings(
    workspace: StrPath | None = None,
    model: StrPath | None = None,
    stages: str | Iterable[str] | None = None,
    online: bool = False,
) -> "Settings":
    """Check a caller's options."""
    from kgbot.pipeline import Settings, parse_stages

    path = None if model is None else Path(model)
    return Settings(_checked(workspace), path, parse_stages(stages), online)


def _checked(workspace: StrPath | None) -> Path | None:
    """A mistyped workspace must not pass for one without checklists."""
    if workspace is None:
        return None
    from kgbot.workspace.workspace import Workspace

    return Workspace.open(workspace).folder


def stated_language(lang: str | None) -> str | None:
    """A language as users give it ("de", "de-CH", "deu", "German"), as a two-letter code."""
    if lang is None or lang == "auto":
        return None
    if (code := language_code(lang)) is None:
        raise UsageError(f"{lang!r} is not a language; give a code such as de or en.")
    return code
