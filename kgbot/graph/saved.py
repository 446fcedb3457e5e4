"""Saved queries, and parameters that stay values whatever they hold.

A query's first comment line is its question. `$name` stands for a parameter, which a line such as
`# @param before integer = 1900 | Only documents from before this year` may declare. Further
comments before the query are notes to its reader. docs/querying.md has the other `@` lines.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import takewhile
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from kgbot.errors import QueryError, UsageError
from kgbot.graph.ntriples import literal, lookup_form
from kgbot.records import Record
from kgbot.shipped import shipped

_DECLARATION = re.compile(
    r"^# @param (\w+) (text|name|integer|decimal)(?: = ([^|\r\n]*?))?(?: \| (.*?))?\s*$", re.M
)
_DIRECTIVE = re.compile(r"^# @(heading|values|evidence|dated) ?(.*?)\s*$", re.M)
# A group ends at the first brace that is indented as far as its mark.
_OUTLINED = re.compile(r"^( +)# @outline (.*)\n\1\{\n(?:.*\n)*?\1\}", re.M)
_OPTIONAL_WORDS, _IN_WORDS = re.compile(r"\[(.*?)\]"), re.compile(r"\$(\w+)")
# Strings, IRIs and comments are matched too, so that a $ inside them is left alone.
_VARIABLE = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
    r"""|<[^<>"{}|^`\\\s]*:[^<>"{}|^`\\\s]*>|\\.|#[^\r\n]*|\$(\w+)""",
    re.DOTALL,
)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


class Parameter(Record, frozen=True):
    """`kind` is text, integer, decimal, or name: a text that is matched to `kg:lookupName`.

    `values` names the list of those that give rows, from which a hint is drawn.
    """

    name: str
    kind: str
    default: str | None = None
    description: str = ""
    values: str | None = None


class SavedQuery(Record, frozen=True):
    """`evidence` has the parameters of the list of passages behind a row, such as taxon=?taxon.

    A query that `is_dated` asks for years, and so leaves out the documents that have none.
    """

    name: str
    question: str
    text: str
    parameters: tuple[Parameter, ...] = ()
    notes: tuple[str, ...] = ()
    heading: str | None = None
    evidence: tuple[tuple[str, str], ...] = ()
    is_dated: bool = False

    @property
    def is_outlined(self) -> bool:
        return bool(_OUTLINED.search(self.text))

    def worded(self, values: Mapping[str, str]) -> str:
        """The question with its values. A part in brackets is left out if one is empty or 0."""

        def if_given(part: re.Match[str]) -> str:
            names = _IN_WORDS.findall(part[1])
            return part[1] if all(values.get(name, "").strip(" 0.") for name in names) else ""

        words = _OPTIONAL_WORDS.sub(if_given, self.heading or self.question)
        return _IN_WORDS.sub(lambda name: values.get(name[1], name[0]), words)

    def bind(
        self,
        values: Mapping[str, object] | None = None,
        solutions: Sequence[Mapping[str, object]] | None = None,
    ) -> str:
        """Standard SPARQL with the values, or else the defaults, in place of the parameters.

        `solutions` take the place of each group that is marked with `# @outline`. They have a
        number, or a term in SPARQL's syntax, for each variable of the mark.
        """
        values = values or {}
        used = {match[1] for match in _VARIABLE.finditer(self.text)} - {None}
        if unknown := sorted(set(values) - used):
            known = f"it has {', '.join(sorted(used))}" if used else f"write it as ${unknown[0]}"
            raise UsageError(f"The query has no parameter {unknown[0]!r}; {known}.")
        declared = {parameter.name: parameter for parameter in self.parameters}
        terms = {name: _term(name, value) for name, value in values.items() if name not in declared}
        for name, parameter in declared.items():
            terms[name] = _declared_term(parameter, values.get(name, parameter.default))
        text = self.text
        if solutions is not None:
            text = _OUTLINED.sub(lambda group: _inline_data(group[2].split(), solutions), text)
        return _VARIABLE.sub(lambda match: terms.get(match[1], match[0]), text)


def parse_query(text: str, name: str = "") -> SavedQuery:
    comments = takewhile(lambda line: line.startswith("# "), text.splitlines())
    question, *notes = [line[2:].strip() for line in comments if line[2:3] != "@"] or [""]
    directives = _DIRECTIVE.findall(text)
    single = dict(directives)
    lists = dict(words.partition(" ")[::2] for kind, words in directives if kind == "values")
    parameters = tuple(
        Parameter(m[1], m[2], m[3], m[4] or "", lists.get(m[1]))
        for m in _DECLARATION.finditer(text)
    )
    evidence = tuple(pair.partition("=")[::2] for pair in single.get("evidence", "").split())
    heading, is_dated = single.get("heading"), "dated" in single
    notes += ["Documents without a date are left out."] if is_dated else []
    return SavedQuery(name, question, text, parameters, tuple(notes), heading, evidence, is_dated)


@cache
def saved_queries() -> dict[str, SavedQuery]:
    """The queries that come with kgbot, by name."""
    paths = sorted(shipped("queries").glob("*.rq"))
    return {path.stem: parse_query(path.read_text("utf-8"), path.stem) for path in paths}


def find_query(query: str | Path) -> SavedQuery:
    """SPARQL itself, the name of a saved query, or, as a `Path` or ending in .rq, a file."""
    if isinstance(query, Path) or ("{" not in query and query.endswith((".rq", ".sparql"))):
        return _read_query(Path(query))
    if not re.fullmatch(r"[\w-]+", query):
        return parse_query(query)
    if query not in saved_queries():
        close = get_close_matches(query, saved_queries(), n=1)
        hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(saved_queries())}."
        raise QueryError(f"There is no saved query {query!r}; {hint}")
    return saved_queries()[query]


def parse_parameters(assignments: Iterable[str]) -> dict[str, object]:
    """Read `name=value` as typed on a command line: a number, an <IRI>, a "text", or else text."""
    values: dict[str, object] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(f"A parameter is written name=value, not {assignment!r}.")
        values[name.strip().lstrip("$?")] = _typed_in(value)
    return values


def _inline_data(variables: list[str], solutions: Sequence[Mapping[str, object]]) -> str:
    rows = dict.fromkeys(" ".join(str(each[name[1:]]) for name in variables) for each in solutions)
    return f"{{ VALUES ({' '.join(variables)}) {{ {' '.join(f'({row})' for row in rows)} }} }}"


def _read_query(path: Path) -> SavedQuery:
    from kgbot.read.decoding import decode
    from kgbot.read.problems import naming

    with naming(path):
        return parse_query(decode(path.read_bytes()), path.stem)


def _typed_in(value: str) -> object:
    if _NUMBER.fullmatch(value):
        return float(value) if "." in value else int(value)
    if re.fullmatch(r"<\w+:.*>", value):
        try:
            return NamedNode(value[1:-1])
        except ValueError as error:
            raise UsageError(f"{value} is not a valid IRI.") from error
    return value[1:-1] if re.fullmatch(r'".*"', value, re.DOTALL) else value


def _declared_term(parameter: Parameter, value: object) -> str:
    name, kind = parameter.name, parameter.kind
    if value is None:
        raise UsageError(f"The query needs a value for {name}: --param {name}=...")
    if kind in ("text", "name"):
        return literal(lookup_form(str(value)) if kind == "name" else str(value))
    try:
        return _term(name, int(str(value)) if kind == "integer" else float(str(value)))
    except ValueError as error:
        number = "a whole number" if kind == "integer" else "a number"
        raise UsageError(f"The parameter {name} must be {number}, not {value!r}.") from error


def _term(name: str, value: object) -> str:
    if isinstance(value, str):
        return literal(value)
    if isinstance(value, NamedNode | Literal):
        return str(value)
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.12f}".rstrip("0") + "0" * value.is_integer()
    raise UsageError(f"The parameter {name} must be a text, a number or an RDF term.")
