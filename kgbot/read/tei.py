"""TEI, P4 and P5. The articles of a volume, and the texts of a corpus, are documents each."""

import re
from collections.abc import Iterator
from itertools import islice

from kgbot.read import fields
from kgbot.read.composer import Break
from kgbot.read.markup import Walker, section_kinds
from kgbot.read.trees import XML_LANG, Element, find_all, find_text, name, text_of
from kgbot.records import Document, SectionKind

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_BYLINE = re.compile(r"(?i)^(?:(?:by|von|par|di|prof|dr)\b[. ]+)+|[ ,]+dr$")
_PREFERRED = ("corr", "reg", "expan")
_Pages = dict[Element, tuple[int, str | None] | None]


def read_tree(root: Element, key: str) -> Iterator[Document]:
    texts = list(root.iter("{*}TEI", "{*}TEI.2"))
    for number, tei in enumerate(texts, 1):
        if tei is root:
            yield from _volume(tei, key, f"{key}#")
        elif name(root).startswith("teiCorpus"):
            part = f"{key}#{tei.get(_XML_ID) or number}"
            yield from _volume(tei, part, f"{part}/")


def _volume(tei: Element, key: str, prefix: str) -> Iterator[Document]:
    articles, pages = [], _Pages()
    page = None
    for element in tei.iter("{*}pb", "{*}div", "{*}div1", "{*}div2", "{*}text"):
        if name(element) == "pb":
            page = pages[element] = (page[0] + 1 if page else 1, fields.filled(element.get("n")))
        elif _is_article(element):
            articles.append(element)
            pages[element] = page
    volume = _describe(_TeiWalker(pages).document(tei, key), tei)
    yield volume
    for number, article in enumerate(articles, 1):
        own = article.get(_XML_ID) or article.get("id") or number
        yield fields.described(
            _TeiWalker(pages).document(article, f"{prefix}{own}"),
            title=_plain(find_all(article, "head", "front//titlePart", "body/head")),
            authors=_article_authors(article),
            date=volume.date,
            language=_language(article) or volume.declared_language,
        )


def _is_article(element: Element) -> bool:
    parent = element.getparent()
    if name(element) == "text":
        return parent is not None and name(parent) == "group"
    return element.get("type", "").lower() in ("article", "artikel", "jarticle")


class _TeiWalker(Walker):
    """`pages` has the page that starts at each <pb>, and the page on which each article starts."""

    def __init__(self, pages: _Pages) -> None:
        super().__init__("tei")
        self._pages = pages

    def document(self, element: Element, key: str) -> Document:
        self.out.page = self._pages.get(element)
        self.write(element)
        return self.out.document(key)

    def role(self, element: Element) -> str:
        tag, parent = name(element), element.getparent()
        if tag != "pb" and element in self._pages:
            return "skip"
        if parent is not None and name(parent) == "choice":
            chosen = next(
                (option for option in islice(parent, 4) if name(option) in _PREFERRED), parent[0]
            )
            return "inline" if element is chosen else "skip"
        if tag == "hi" and "sup" in element.get("rendition", element.get("rend", "")):
            return "raised"
        return super().role(element)

    def section(self, element: Element) -> SectionKind | None:
        tag = name(element)
        kind = element.get("type", "") if tag.startswith("div") or tag == "list" else tag
        return section_kinds("tei_sections").get(kind.lower())

    def enter(self, element: Element, role: str) -> bool:
        if element.get("break") == "no":
            self.out.join()
        if role == "page":
            self.out.page = self._pages.get(element)
            self.out.part(Break.LINE)
        elif role == "aside":
            self.out.part(Break.WORD)
        going_in = super().enter(element, role)
        if role in ("skip", "aside"):
            for passed in element.iter("{*}pb"):
                self.out.page = self._pages.get(passed)
        return going_in


def _describe(document: Document, tei: Element) -> Document:
    """The header speaks first, and the title page where the header is silent."""
    for front in find_all(tei, "text/front/titlePage[@type='main']", "text/front")[:1]:
        document = fields.described(
            document,
            title=_plain(find_all(front, ".//titlePart[@type='main']", ".//titlePart")),
            authors=_names(find_all(front, ".//docAuthor")),
            date=_date(find_all(front, ".//docDate")),
        )
    stated, source = "teiHeader/fileDesc/titleStmt", "teiHeader/fileDesc/sourceDesc"
    dates = find_all(tei, f"{source}//imprint/date", f"{source}//date", "teiHeader//creation/date")
    if not dates and not document.date and not find_all(tei, f"{source}//title"):
        # The date of the electronic edition counts only for a text that has no older source.
        dates = find_all(tei, "teiHeader/fileDesc/publicationStmt/date")
    languages = find_all(tei, "teiHeader//langUsage/language")
    dois = (fields.find_doi(text_of(idno)) for idno in find_all(tei, "teiHeader/fileDesc//idno"))
    return fields.described(
        document,
        title=find_text(tei, f"{stated}/title[@type='main']", f"{stated}/title"),
        authors=_names(find_all(tei, f"{stated}/author", f"{source}//author")),
        date=_date(dates),
        language=next(filter(None, map(_language, [*find_all(tei, "text"), tei])), None)
        or (languages[0].get("ident", languages[0].get("id")) if languages else None),
        identifier=next(filter(None, dois), None),
    )


def _language(element: Element) -> str | None:
    return element.get(XML_LANG) or element.get("lang")


def _plain(elements: list[Element]) -> str | None:
    """The first element's text on one line, without its notes."""
    if not elements:
        return None
    text = _TeiWalker({}).document(elements[0], "").text.partition("\n\n")[0]
    return re.sub(r"[-¬]\n(?=[a-zſ])", "", text).rstrip(".,/") or None


def _date(elements: list[Element]) -> str | None:
    dates = (fields.iso_date(e.get("when") or e.get("value") or text_of(e)) for e in elements)
    return min(filter(None, dates), default=None)


def _names(authors: list[Element]) -> list[str]:
    names = []
    for author in authors:
        parts = [*find_all(author, ".//forename"), *find_all(author, ".//nameLink")]
        if surnames := find_all(author, ".//surname"):
            names.append(" ".join(map(text_of, parts + surnames)))
        else:
            written = _plain(find_all(author, "persName", "name") or [author]) or ""
            names += fields.split_authors(_BYLINE.sub("", " ".join(written.split())))
    return names


def _article_authors(article: Element) -> list[str]:
    """A volume's editor did not write its articles, so an unsigned article has no author."""
    paths = ("docAuthor", "byline/docAuthor", "byline/persName", "byline/name", "head/docAuthor")
    signed = ("opener//docAuthor", "front//docAuthor", "byline", "closer/signed", "signed")
    return _names(find_all(article, *paths, "bibl/author", *signed))
