"""A tool, for code that finds it by name."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from importlib import resources
from typing import Any, ClassVar

from pydantic import (
    BaseModel,
    ConfigDict,
    RootModel,
    TypeAdapter,
    create_model,
    model_validator,
)

from .kinds import Handler
from .model import Model
from .reading import Reading
from .values import Wired


class Root(RootModel[Any], Wired):
    """An input or output that is a union or a map. The value is in `root`."""

    model_config = ConfigDict(strict=True)

    __output__: ClassVar[bool] = False

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, value: Any, handler: Handler) -> Any:
        return Reading(output=cls.__output__).run(handler, value)

    def __wire__(self) -> Any:
        return self.root


class Tool:
    """One tool's contract."""

    def __init__(
        self,
        name: str,
        input: Any,
        output: Any = None,
        *,
        timeout: float | None = None,
        scopes: Sequence[str] = (),
        outdated: Mapping[str, Any] | None = None,
    ) -> None:
        self.name = name
        """Its name on the wire."""
        self.timeout = timeout
        """The seconds for which its handler may run."""
        self.scopes = tuple(scopes)
        """The OAuth scopes that a caller over HTTP must hold."""
        self.outdated = outdated or {}
        """Its old and deprecated names, in the form that a server follows."""
        self._input = input
        self._output = output

    def __repr__(self) -> str:
        return f"Tool({self.name!r})"

    @cached_property
    def input(self) -> type[BaseModel]:
        """The model of its arguments."""
        return _model(self._input, output=False)

    @cached_property
    def output(self) -> type[BaseModel] | None:
        """The model of its output, if it has one. Unknown keys are ignored."""
        return None if self._output is None else _model(self._output, output=True)

    @property
    def definition(self) -> dict[str, Any]:
        """What `tools/list` publishes for it."""
        definition: dict[str, Any] = json.loads(_definitions()[self.name])
        return definition

    def read_input(self, arguments: Any) -> Any:
        """Checks parsed JSON, and gives what the tool's handler takes."""
        return Reading().run(self._input_adapter.validate_python, arguments)

    def read_output(self, output: Any) -> Any:
        """Checks parsed JSON, and gives what the client's method returns."""
        return Reading(output=True).run(self._output_adapter.validate_python, output)

    @cached_property
    def _input_adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._input)

    @cached_property
    def _output_adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._output)


def _model(annotation: Any, *, output: bool) -> type[BaseModel]:
    """A class that reads `annotation` as an input or as an output."""
    model: type[Model | Root]
    if not isinstance(annotation, type(Model)) or not issubclass(annotation, Model):
        model = create_model("Root", __base__=Root, root=(annotation, ...))
    elif annotation.__output__ == output:
        return annotation
    else:
        name, module = annotation.__name__, annotation.__module__
        model = create_model(name, __base__=annotation, __module__=module)
    model.__output__ = output
    return model


@cache
def _definitions() -> dict[str, str]:
    """Each as text, so that every caller gets a copy."""
    package = resources.files(__name__.rsplit(".", 2)[0])
    tools = json.loads((package / "tools.json").read_bytes())["tools"]
    return {tool["name"]: json.dumps(tool) for tool in tools}
