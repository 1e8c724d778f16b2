"""Cortex's REST API. The token is checked before a request comes here: `access.grant_in` says what it allows."""

from starlette.routing import BaseRoute

from tars.app.tars import Tars


def routes(tars: Tars) -> list[BaseRoute]:
    return []
