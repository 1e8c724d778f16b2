"""Cortex's REST API. The token is checked before a request comes here: `access.grant_in` says what it allows."""

from functools import partial

from starlette.routing import BaseRoute, Mount, Route

from tars.app.tars import Tars
from tars.server.rest import reference
from tars.server.rest.answering import answer
from tars.server.rest.operations import BASE, BY_PATH


def routes(tars: Tars) -> list[BaseRoute]:
    pages = [Route("/openapi.json", reference.document), Route("/docs", reference.page)]
    operations = [
        Route(path, partial(answer, tars, by_method), methods=list(by_method)) for path, by_method in BY_PATH.items()
    ]
    return [*pages, Mount(BASE, routes=[*pages, *operations])]
