"""Rich Text Format, without comments, deleted or hidden text, and page headers."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgbot.errors import InputError
from kgbot.read import fields, limits
from kgbot.read.composer import Break, Composer
from kgbot.read.markup import raised_mark, roles
from kgbot.read.word_processing import as_shown, section_of_style
from kgbot.records import Document

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])+))"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_CHARACTERS = {
    "~": "\u00a0",
    "_": "-",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    **dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " "),
}
_BREAKS = {
    **dict.fromkeys(("par", "sect", "row", "nestrow", "page", "\n", "\r"), Break.PARAGRAPH),
    **dict.fromkeys(("cell", "nestcell"), Break.CELL),
    **dict.fromkeys(("line", "column"), Break.LINE),
}
_CODE_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
# By the number that a font states as its character set. Symbol fonts count as Latin-1.
_FONT_CODE_PAGES = {
    2: "latin-1",
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    134: "cp936",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}


@dataclass(slots=True)
class _Group:
    """The state that holds within a pair of braces. `target` is where its text goes."""

    target: str = "body"
    font: int | None = None
    style: int = 0
    hidden: bool = False
    deleted: bool = False
    raised: bool = False
    # How many characters follow each Unicode one, for programs that know no Unicode.
    stand_ins: int = 1


def read(data: bytes, key: str) -> Iterator[Document]:
    if not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
        raise InputError("it is not RTF, though its name says so; save it as RTF or DOCX.")
    reader = _RtfReader()
    reader.read(data)
    yield fields.described(
        reader.out.document(key),
        title=reader.stated("title"),
        authors=fields.split_authors(reader.stated("author")),
    )


class _RtfReader:
    def __init__(self) -> None:
        self.out = Composer()
        self._targets = roles("rtf")
        self._group = _Group()
        self._code_page = "cp1252"
        self._default_font = 0
        self._font_code_pages: dict[int | None, str] = {}
        # The title, the author, and the names of fonts and styles by their numbers.
        self._stated: dict[tuple[str, int | None], list[str]] = defaultdict(list)
        self._notes: list[str | Break] = []
        self._to_skip = 0
        self._high_surrogate = ""

    def stated(self, target: str, number: int | None = None) -> str:
        return "".join(self._stated.get((target, number), ())[:50]).strip("; ")

    def read(self, data: bytes) -> None:
        outer: list[_Group] = []
        position, optional = data.index(b"{"), False
        while token := _TOKEN.search(data, position):
            position = token.end()
            if token["brace"] == b"{":
                outer.append(self._group)
                self._group, self._to_skip = replace(self._group), 0
                if len(outer) > limits.MARKUP_DEPTH:
                    raise InputError(f"its groups are nested more than {limits.MARKUP_DEPTH} deep.")
            elif token["brace"]:
                self._group, self._to_skip = outer.pop(), 0
                if not outer:
                    self._write_notes()
                    return
            elif token["word"] == b"bin":
                position += max(0, int(token["number"] or 0))
            elif self._group.target == "skip":
                pass
            elif token["text"]:
                self._decode(token["text"])
            else:
                word = (token["word"] or token["symbol"]).decode("latin-1")
                if word in self._targets or optional:
                    # "\*" marks a group that is to be passed over unless its word is known.
                    self._enter(self._targets.get(word, "skip"))
                else:
                    self._control(word, int(token["number"] or 1))
            optional = token["symbol"] == b"*"
        raise InputError("it is damaged or cut short (a brace is not closed).")

    def _enter(self, target: str) -> None:
        if target != "same":
            self._group.target = target
        if target == "aside":
            self._group.raised = False
            self._notes.append(Break.PARAGRAPH)

    def _control(self, word: str, number: int) -> None:
        group = self._group
        match word:
            case "f":
                group.font = number
            case "s":
                group.style = number
            case "pard":
                group.style = 0
            case "plain":
                group.font, group.hidden, group.deleted, group.raised = None, False, False, False
            case "v":
                group.hidden = bool(number)
            case "deleted":
                group.deleted = bool(number)
            case "super" | "sub" | "nosupersub":
                group.raised = word == "super"
            case "uc":
                group.stand_ins = max(0, number)
            case "u":
                self._unicode(chr(number % 0x10000))
            case "deff":
                self._default_font = number
            case "fcharset" if number in _FONT_CODE_PAGES:
                self._font_code_pages[group.font] = _FONT_CODE_PAGES[number]
            case "ansicpg":
                self._code_page = _code_page(number)
            case _ if word in _CODE_PAGES:
                self._code_page = _CODE_PAGES[word]
            case _ if word in _CHARACTERS:
                self._write(_CHARACTERS[word])
            case _ if word in _BREAKS:
                self._part(_BREAKS[word])

    @property
    def _font(self) -> int:
        return self._default_font if self._group.font is None else self._group.font

    def _decode(self, escaped: bytes) -> None:
        raw = _ESCAPE.sub(lambda e: bytes([int(e[1], 16)]) if e[1] else e[2] or b"", escaped)
        raw, self._to_skip = raw[self._to_skip :], max(0, self._to_skip - len(raw))
        self._write(raw.decode(self._font_code_pages.get(self._font, self._code_page), "replace"))

    def _unicode(self, unit: str) -> None:
        """A character beyond U+FFFF comes as two halves."""
        self._to_skip = self._group.stand_ins
        if "\ud800" <= unit < "\udc00":
            self._high_surrogate = unit
            return
        whole, self._high_surrogate = self._high_surrogate + unit.strip("\0"), ""
        self._write(whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    def _write(self, text: str) -> None:
        group = self._group
        if not text or group.hidden or group.deleted:
            return
        if group.target not in ("body", "aside"):
            number = {"fonts": group.font, "styles": group.style}.get(group.target)
            self._stated[group.target, number].append(text)
            return
        text = as_shown(text, self.stated("fonts", self._font))
        if group.raised:
            text = raised_mark(text) or text
        if group.target == "aside":
            self._notes.append(text)
        else:
            self.out.section = section_of_style(self.stated("styles", group.style)) or "body"
            self.out.flow(text)

    def _part(self, strength: Break) -> None:
        if self._group.target == "aside":
            self._notes.append(strength)
        elif self._group.target == "body":
            self.out.part(strength)
            if strength == Break.PARAGRAPH:
                self._write_notes()

    def _write_notes(self) -> None:
        """Notes follow their paragraph, so that they cut no sentence."""
        notes, self._notes = self._notes, []
        for piece in (*notes, Break.PARAGRAPH):
            if isinstance(piece, Break):
                self.out.part(piece)
            else:
                self.out.flow(piece)


def _code_page(number: int) -> str:
    try:
        return codecs.lookup({0: "cp1252", 10000: "mac_roman"}.get(number, f"cp{number}")).name
    except LookupError as error:
        raise InputError(f"its code page {number} is not known; save it as DOCX.") from error
