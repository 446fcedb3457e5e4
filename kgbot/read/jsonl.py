"""JSON Lines with a document a line, and JSON arrays of the same records."""

import json
import re
from collections.abc import Iterator

from kgbot.errors import InputError
from kgbot.read.catalogue import record_values
from kgbot.read.decoding import decode
from kgbot.read.problems import UnreadableError
from kgbot.read.rows import row_document
from kgbot.records import Document


def read(data: bytes, key: str) -> Iterator[Document | UnreadableError]:
    for number, record in enumerate(_records(decode(data)), 1):
        values = record_values(record) if isinstance(record, dict) else {}
        if isinstance(record, Exception):
            yield UnreadableError([f"{key}#{number}: {record}"])
        elif "text" not in values:
            yield UnreadableError([f'{key}#{number}: the record has no field "text".'])
        else:
            yield row_document(values, f"{key}#", number)


def _records(text: str) -> Iterator[object]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        if re.match(r"\s*(?:\[|\{\s*\n)", text):
            raise InputError(f"line {error.lineno} is not JSON ({error.msg}).") from error
    else:
        yield from whole if isinstance(whole, list) else [whole]
        return
    # Not splitlines(): JSON strings may hold U+2028 and its like as they are.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line := line.strip().lstrip("\ufeff").removesuffix(","):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "nested too deeply or too long")
                yield ValueError(f"line {number} is not JSON ({cause}).")
