"""What a route is made of: its fields are its input, its docstring its description, and `data` gives its reply."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from tars.dialects.base import Tool
from tars.server.rest.tenants import Caller

Name = Annotated[str, Meta(examples=["default"])]


class Operation(Tool):
    METHOD: ClassVar[Literal["GET", "POST"]]
    PATHS: ClassVar[tuple[str, ...]]

    def data(self, caller: Caller) -> Any:
        """Called on a worker thread."""
        raise NotImplementedError


class Get(Operation):
    METHOD = "GET"
    EFFECT = "reads"


class Post(Operation):
    METHOD = "POST"
    EFFECT = "adds"


class Query(Operation):
    """A POST that stores nothing."""

    METHOD = "POST"
    EFFECT = "reads"
