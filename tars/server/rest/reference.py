"""The OpenAPI document, made from the operations, and a page of it that has no script and loads nothing."""

from functools import cache
from html import escape
from typing import Any, get_type_hints

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse

from tars import __version__
from tars.server.rest.answering import TENANT_HEADER, Envelope
from tars.server.rest.base import Operation
from tars.server.rest.operations import BASE, BY_PATH

TITLE = "TARS's REST API"
ABOUT = (
    "Cortex Memory's API over TARS's memory. A tenant is a persona. Send the token as a bearer token, or put "
    "/t/TOKEN before the path. A reply is {success, data, error, timestamp}, and a failure is {error, status}."
)
_STYLE = """:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
h2 { font: bold 1rem monospace; margin: 2rem 0 0; padding-top: 1rem; border-top: 1px solid #8884 }
td { padding-right: 1.5rem; vertical-align: top }"""
# The address may hold a token.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
}


class Failure(msgspec.Struct):
    error: str
    status: int


def document(request: Request) -> JSONResponse:
    root = request.scope.get("app_root_path", request.scope["root_path"])
    return JSONResponse(openapi() | {"servers": [{"url": root or "/"}]})


def page(_: Request) -> HTMLResponse:
    sections = [_section(path, each) for path, by_method in BY_PATH.items() for each in by_method.values()]
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(TITLE)}</title>'
    head += f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style>'
    opening = f'<h1>{escape(TITLE)}</h1><p>{escape(ABOUT)} <a href="openapi.json">The OpenAPI document</a>.</p>'
    return HTMLResponse("\n".join([head, opening, *sections]), headers=_HEADERS)


@cache
def openapi() -> dict[str, Any]:
    routes = [(path, each) for path, by_method in BY_PATH.items() for each in by_method.values()]
    (failure, *replies), schemas = msgspec.json.schema_components(
        [Failure, *(Envelope[_data_type(each)] for _, each in routes)],  # type: ignore[misc]
        ref_template="#/components/schemas/{name}",
    )
    paths: dict[str, dict[str, Any]] = {}
    for (path, operation), reply in zip(routes, replies, strict=True):
        responses = {
            "200": {"description": "Done"} | _json(reply),
            "default": {"description": "Refused"} | _json(failure),
        }
        described = {"summary": operation.description(), **_input(path, operation), "responses": responses}
        paths.setdefault(_template(path), {})[operation.METHOD.lower()] = described
    return {
        "openapi": "3.1.0",
        "info": {"title": TITLE, "description": ABOUT, "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _input(path: str, operation: type[Operation]) -> dict[str, Any]:
    schema = operation.schema()
    fields, required = schema["properties"], schema["required"]
    places = {name: "path" if f"{{{name}}}" in _template(path) else "query" for name in fields}
    in_body = {name: each for name, each in fields.items() if places[name] == "query" and operation.METHOD == "POST"}
    parameters = [
        {"name": name, "in": places[name], "required": name in required, "schema": each}
        for name, each in fields.items()
        if name not in in_body
    ]
    parameters.append({"name": TENANT_HEADER, "in": "header", "schema": {"type": "string"}})
    needed = [name for name in required if name in in_body]
    body = {"required": bool(needed)} | _json({"type": "object", "properties": in_body, "required": needed})
    return {"parameters": parameters} | ({"requestBody": body} if in_body else {})


def _section(path: str, operation: type[Operation]) -> str:
    schema, rows = operation.schema(), []
    for name, field in schema["properties"].items():
        usual = msgspec.json.encode(field["default"]).decode() if field.get("default") else "optional"
        cells = (name, field["type"], "required" if name in schema["required"] else usual, field.get("description", ""))
        rows.append(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>")
    data = _outline(msgspec.inspect.type_info(_data_type(operation)))
    return (
        f"<h2>{operation.METHOD} {escape(_template(path))}</h2><p>{escape(operation.description())}</p>"
        f"<table>{''.join(rows)}</table><p>data: <code>{escape(data)}</code></p>"
    )


def _outline(shape: msgspec.inspect.Type) -> str:
    """Such as `[{uri, score}]`."""
    match shape:
        case msgspec.inspect.ListType():
            return f"[{_outline(shape.item_type)}]"
        case msgspec.inspect.StructType():
            return f"{{{', '.join(field.encode_name for field in shape.fields)}}}"
    return "string"


def _data_type(operation: type[Operation]) -> Any:
    return get_type_hints(operation.data)["return"]


def _template(path: str) -> str:
    return BASE + path.replace(":path}", "}")


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
