"""JATS and TaxPub articles."""

from collections.abc import Iterator

from kgbot.read import fields
from kgbot.read.markup import Walker, section_kinds
from kgbot.read.trees import XML_LANG, Element, find_all, find_text, name, text_of
from kgbot.records import Document, SectionKind

_META = "front/article-meta"


def read_tree(root: Element, key: str) -> Iterator[Document]:
    if name(root) == "article":
        yield _article(root, key)
    for number, article in enumerate(find_all(root, "article"), 1):
        yield _article(article, f"{key}#{number}")


class _JatsWalker(Walker):
    def __init__(self) -> None:
        super().__init__("jats")

    def role(self, element: Element) -> str:
        tag, parent = name(element), element.getparent()
        if tag == "xref" and element.get("ref-type") in ("fn", "table-fn", "aff"):
            return "skip"
        if parent is not None and name(parent) in ("article-meta", "front-stub"):
            # Of the front matter, only these are the article's own words.
            worded = tag in ("title-group", "abstract", "trans-abstract", "kwd-group")
            return "block" if worded else "skip"
        return super().role(element)

    def section(self, element: Element) -> SectionKind | None:
        return section_kinds("jats_sections").get(name(element))


def _article(article: Element, key: str) -> Document:
    walker = _JatsWalker()
    walker.write(article)
    contributors = find_all(article, f"{_META}/contrib-group/contrib")
    titles = find_all(article, f"{_META}/title-group/article-title")
    return fields.described(
        walker.out.document(key),
        title=_title(titles[0]) if titles else None,
        authors=[_name(c) for c in contributors if c.get("contrib-type", "author") == "author"],
        date=_date(article),
        language=article.get(XML_LANG),
        identifier=find_text(article, f"{_META}/article-id[@pub-id-type='doi']"),
    )


def _title(title: Element) -> str:
    walker = _JatsWalker()
    walker.write(title)
    text = " ".join(walker.out.document("").text.partition("\n\n")[0].split())
    return text.replace("( ", "(").replace(" )", ")").replace(" ,", ",")


def _name(contributor: Element) -> str | None:
    if surname := find_text(contributor, ".//surname"):
        return f"{find_text(contributor, './/given-names') or ''} {surname}"
    return find_text(contributor, "string-name", "collab")


def _date(article: Element) -> str | None:
    """The fullest date in the earliest year: an old article may have been put online later."""
    dates = []
    for date in find_all(article, f"{_META}/pub-date"):
        year, month, day = (find_text(date, part) or "" for part in ("year", "month", "day"))
        spelled = f"{year}-{month}-{day}".strip("-") if month.isdigit() else f"{day} {month} {year}"
        dates.append(fields.iso_date(spelled if year else text_of(date)))
    return min(filter(None, dates), key=lambda d: (d[:4], -len(d), d), default=None)
