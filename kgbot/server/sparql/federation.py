"""Refusing SERVICE, for which Oxigraph has no switch."""

import re
import secrets
from collections.abc import Callable

from starlette.exceptions import HTTPException

_KEYWORD = re.compile("(serv)(ice)", re.IGNORECASE)
_CLAUSE = re.compile(r"service(\s*silent)?", re.IGNORECASE)


def refuse_service(query: str, parse: Callable[[str], object]) -> None:
    """Raise unless the query is free of SERVICE clauses. `parse` raises SyntaxError or nothing.

    The keyword needs no space around it, so no pattern tells it from a part of a name. The parser
    does: with every "service" spoiled, only a query that has no such clause still parses. The
    spoiler is random, or a query could declare its spoiled keyword as a prefix.
    """
    if not _KEYWORD.search(query):
        return
    try:
        parse(_KEYWORD.sub(rf"\g<1>{secrets.token_hex(8)}\g<2>", query))
    except SyntaxError:
        # GRAPH has the same grammar, so this fails only if the query has another fault.
        parse(_CLAUSE.sub(lambda clause: "GRAPH".ljust(len(clause[0])), query))
        reason = "SERVICE is not allowed on this endpoint; see --allow-service."
        raise HTTPException(403, reason) from None
