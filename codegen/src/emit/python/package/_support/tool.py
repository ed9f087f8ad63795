"""A tool, for code that finds it by name."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from importlib import resources
from typing import Any

from pydantic import (
    BaseModel,
    ConfigDict,
    RootModel,
    TypeAdapter,
    ValidationError,
    create_model,
    model_validator,
)
from pydantic_core import SchemaValidator

from . import native
from .describing import is_note
from .kinds import Handler
from .model import Described, Model
from .nulls import without_nulls
from .reading import Reading
from .values import Wired


class Root(RootModel[Any], Described, Wired):
    """An input or output that is a union or a map. The value is in `root`."""

    model_config = ConfigDict(strict=True)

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
        self._input = _Side(input, output=False)
        self._output = _Side(output, output=True)

    def __repr__(self) -> str:
        return f"Tool({self.name!r})"

    @cached_property
    def input(self) -> type[BaseModel]:
        """The model of its arguments."""
        return self._input.model(self.definition["inputSchema"])

    @cached_property
    def output(self) -> type[BaseModel] | None:
        """The model of its output, if it has one. Unknown keys are ignored."""
        published = self.definition.get("outputSchema")
        return None if published is None else self._output.model(published)

    @property
    def definition(self) -> dict[str, Any]:
        """What `tools/list` publishes for it."""
        definition: dict[str, Any] = json.loads(_definitions("tools.json")[self.name])
        return definition

    @property
    def strict_definition(self) -> dict[str, Any]:
        """Its `name`, `description` and `inputSchema` for OpenAI's strict mode.

        `strict` is false if that mode cannot take the input, as when it has a map.
        """
        text = _definitions("openai-strict.json")[self.name]
        definition: dict[str, Any] = json.loads(text)
        return definition

    def read_input(self, arguments: Any) -> Any:
        """Checks parsed JSON, and gives what the tool's handler takes."""
        return self._input.read(arguments)

    def read_output(self, output: Any) -> Any:
        """Checks parsed JSON, and gives what the client's method returns."""
        return self._output.read(output)

    def drop_nulls(self, arguments: Any) -> Any:
        """The arguments without the nulls that a strict model sends for absent fields.

        A null stays where it is a value, and so do all if the arguments are valid.
        """
        try:
            self.read_input(arguments)
        except ValidationError:
            return without_nulls([self._input.annotation], arguments)
        return arguments


class _Side:
    """A tool's input or its output."""

    def __init__(self, annotation: Any, *, output: bool) -> None:
        self.annotation = annotation
        self._is_output = output

    def read(self, value: Any) -> Any:
        try:
            return self._native.validate_python(value)
        except native.UNDECIDED:
            pass
        return Reading(output=self._is_output).run(self._adapter.validate_python, value)

    @cached_property
    def _native(self) -> SchemaValidator:
        return native.validator(self.annotation, output=self._is_output)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation)

    def model(self, published: dict[str, Any]) -> type[BaseModel]:
        """A class that reads it, whose schema has the notes of the `published` one."""
        model: type[Described]
        base = self.annotation
        if not isinstance(base, type(Model)) or not issubclass(base, Model):
            notes = {key: it for key, it in published.items() if is_note(key)}
            config = ConfigDict(json_schema_extra=notes | {"type": "object"})
            root = (base, ...)
            model = create_model("Root", __base__=Root, __config__=config, root=root)
        elif base.__output__ == self._is_output:
            return base
        else:
            name, module = base.__name__, base.__module__
            model = create_model(name, __base__=base, __module__=module)
        model.__output__ = self._is_output
        return model


@cache
def _definitions(file: str) -> dict[str, str]:
    """Each as text, so that every caller gets a copy."""
    package = resources.files(__name__.rsplit(".", 2)[0])
    tools = json.loads((package / file).read_bytes())["tools"]
    return {tool["name"]: json.dumps(tool) for tool in tools}
