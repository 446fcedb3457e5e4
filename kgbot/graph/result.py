"""The answer to a query, as Python values, a table, or Oxigraph's own results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from kgbot.errors import KgbotError, QueryError
from kgbot.graph.vocabulary import expand

if TYPE_CHECKING:
    import pandas

Raw = QuerySolutions | QueryBoolean | QueryTriples

_ROWS_SHOWN = 100
_CONVERSIONS: dict[str, Callable[[str], object]] = {
    expand("xsd:integer"): int,
    expand("xsd:decimal"): float,
    expand("xsd:double"): float,
    expand("xsd:float"): float,
    expand("xsd:boolean"): lambda value: value in ("true", "1"),
}


class Row(tuple[Any, ...]):
    """A tuple that also gives its values by column: `row.plant`, `row["plant"]`, `dict(row)`."""

    __slots__ = ()
    _positions: ClassVar[dict[str, int]]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._positions[key] if isinstance(key, str) else key)

    def keys(self) -> list[str]:
        return list(self._positions)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


class Result:
    """Rows of strings, numbers, booleans and None; an IRI is its string.

    ASK gives one row with the column `answer`, and the result is true if that is. CONSTRUCT and
    DESCRIBE give the columns `subject`, `predicate` and `object`.
    """

    def __init__(self, run: Callable[[], Raw]) -> None:
        self._run = run
        with query_errors():
            self._unread = [run()]
        first = self._unread[0]
        self._is_answer = isinstance(first, QueryBoolean)
        if isinstance(first, QuerySolutions):
            self.columns = tuple(variable.value for variable in first.variables)
        else:
            self.columns = ("answer",) if self._is_answer else ("subject", "predicate", "object")

    def raw(self) -> Raw:
        """Oxigraph's results, unread, to stream or to `serialize`. Each call gives all of them."""
        return self._unread.pop() if self._unread else self._run()

    def stream(self) -> Iterator[Row]:
        """The rows one by one, without keeping them."""
        row, raw = _row_type(self.columns), self.raw()
        if isinstance(raw, QueryBoolean):
            yield row([bool(raw)])
            return
        with query_errors():
            for terms in raw:
                yield row(map(python_value, terms))

    @cached_property
    def rows(self) -> list[Row]:
        return list(self.stream())

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __bool__(self) -> bool:
        return bool(self.rows[0][0] if self._is_answer else self.rows)

    def __repr__(self) -> str:
        return f"<Result: {len(self):,} rows of {', '.join(self.columns)}>"

    def to_pandas(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError as error:
            raise KgbotError("to_pandas() needs pandas: pip install pandas.") from error
        return pandas.DataFrame(list(map(tuple, self)), columns=list(self.columns)).convert_dtypes()

    def _repr_html_(self) -> str:
        body = "".join(_html_row("td", row) for row in self.rows[:_ROWS_SHOWN])
        shown = f"The first {_ROWS_SHOWN} of " if len(self) > _ROWS_SHOWN else ""
        return (
            f"<table><thead>{_html_row('th', self.columns)}</thead><tbody>{body}</tbody></table>"
            f"<p>{shown}{len(self):,} row{'s' * (len(self) != 1)}</p>"
        )


def typed_value(text: str, datatype: str) -> Any:
    """A literal as a number or a truth value, where it is a well-formed one; else its text."""
    try:
        return _CONVERSIONS.get(datatype, str)(text)
    except ValueError:
        return text


def python_value(term: object) -> Any:
    if isinstance(term, Literal):
        return typed_value(term.value, term.datatype.value)
    if isinstance(term, NamedNode):
        return term.value
    return None if term is None else str(term)


@contextmanager
def query_errors() -> Iterator[None]:
    """Turn Oxigraph's complaints about a query into one sentence."""
    try:
        yield
    except SyntaxError as error:
        # The parser goes on to list every token that it would have taken.
        place, _, expected = " ".join(str(error).split()).partition(": expected ")
        # It names CONSTRUCT wherever a query does not begin as one.
        helps = 0 < len(expected) < 80 and expected != "CONSTRUCT"
        hint = f" (expected {expected})" if helps else ""
        raise QueryError(f"The query is not valid SPARQL: {place}{hint}.") from error
    except BrokenPipeError:
        raise
    except (OSError, RuntimeError) as error:
        raise QueryError(f"The query failed: {str(error).rstrip('.')}.") from error


def _row_type(columns: Sequence[str]) -> type[Row]:
    positions = {name: index for index, name in enumerate(columns)}
    # Properties, so that a column named "count" or "index" wins over the tuple's method.
    fields = {
        name: property(lambda row, index=index: row[index])  # type: ignore[misc]
        for name, index in positions.items()
        if name != "keys" and not name.startswith("_")
    }
    return type("Row", (Row,), {"__slots__": (), "_positions": positions, **fields})


def _html_row(cell: str, values: Sequence[object]) -> str:
    texts = ("" if value is None else escape(str(value)) for value in values)
    return f"<tr>{''.join(f'<{cell}>{text}</{cell}>' for text in texts)}</tr>"
