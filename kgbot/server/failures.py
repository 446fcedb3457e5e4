"""Any expected failure as a status and one sentence."""

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from kgbot.errors import InputError, KgbotError, QueryError, UsageError


def explain(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case RequestValidationError():
            first = error.errors()[0]
            fields = (step for step in first["loc"][1:] if isinstance(step, str))
            place = ".".join(fields) or "The request"
            return HTTPException(422, f"{place}: {first['msg']}.")
        case InputError():
            return HTTPException(422, str(error))
        case QueryError() | UsageError():
            return HTTPException(400, str(error))
        case KgbotError():
            return HTTPException(500, str(error))
    return HTTPException(400, "The request was not sent in full.")
