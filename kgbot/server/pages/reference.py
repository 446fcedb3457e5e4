"""The page that documents the API, from its OpenAPI description."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response

from kgbot.server.pages.rendering import render

router = APIRouter()


@dataclass(frozen=True)
class Operation:
    """`fields` holds the name, place, need and description of each input."""

    group: str
    method: str
    path: str
    description: str
    fields: list[tuple[str, str, bool, str]]


@router.get("/api")
def reference(request: Request) -> Response:
    specification = request.app.openapi()
    operations = [
        Operation(
            operation["tags"][0],
            method.upper(),
            path,
            operation["description"],
            list(_fields(operation, specification["components"]["schemas"])),
        )
        for path, methods in specification["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "api", operations=operations, address=str(request.base_url))


def _fields(
    operation: dict[str, Any], schemas: dict[str, Any]
) -> Iterator[tuple[str, str, bool, str]]:
    for parameter in operation.get("parameters", ()):
        yield (
            parameter["name"],
            parameter["in"],
            parameter["required"],
            parameter.get("description", ""),
        )
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        schema = schemas[content["schema"]["$ref"].rpartition("/")[2]]
        for name, field in schema["properties"].items():
            description = field.get("description") or ", ".join(field.get("enum", ()))
            place = "JSON" if "json" in media_type else "form"
            yield name, place, name in schema.get("required", ()), description
