"""Unions that choose a member as JSON Schema does, and keep its name out of `loc`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeAlias, get_args

from pydantic import (
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    TypeAdapter,
    ValidationError,
)
from pydantic.alias_generators import to_snake
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from .attributes import PROBE, has_attributes
from .describing import described, is_output
from .faults import (
    UNION_TYPE,
    Fault,
    details,
    is_excepted,
    is_mismatch,
    listed,
    not_among,
    refusal,
    wrong_type,
)
from .kinds import AS_IT_IS, Handler
from .reading import Reading, current
from .values import UNSET, Wired, cut, identity, json_path, plain

_Members: TypeAlias = Callable[[], Sequence[Any]]

_REASON_LENGTH = 200


class Alternatives:
    """The members are those of the annotated type.

    `members` lists them where `|` would not keep them: if there is just one, if two
    are the same, or if one is itself a `|`.
    """

    def __init__(self, members: _Members | None = None) -> None:
        self._listed = members
        self._source: Any = None

    def members(self, source: Any) -> Sequence[Any]:
        """The members, where `source` is the annotated type."""
        return self._listed() if self._listed else get_args(source)

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        self._source = source
        members = list(map(handler.generate_schema, self.members(source)))
        return core_schema.no_info_wrap_validator_function(
            self._enter,
            PROBE,
            json_schema_input_schema=core_schema.tuple_schema(members),
            serialization=AS_IT_IS,
            # `__get_pydantic_json_schema__` would get the schema of any rules around it.
            metadata={"pydantic_js_functions": [self._describe]},
        )

    def _describe(self, schema: Any, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        members = described(schema["json_schema_input_schema"], handler)["prefixItems"]
        return {"oneOf" if self._is_exclusive(is_output.get()) else "anyOf": members}

    @cached_property
    def _members(self) -> list[Handler]:
        members = self.members(self._source)
        return [TypeAdapter(member).validator.validate_python for member in members]

    def _enter(self, value: Any, probe: Handler) -> Any:
        if (reading := current.get()) is None:
            return Reading().run(self._enter, value, probe)
        # The members' own validators are not given the caller's options.
        reading.reads_attributes(probe)
        return self._read(value, reading)

    def _is_exclusive(self, output: bool) -> bool:
        raise NotImplementedError

    def _read(self, value: Any, reading: Reading) -> Any:
        raise NotImplementedError


class Tagged(Alternatives):
    """The field `tag` chooses. `values` has each member's tag, or a list of its tags."""

    def __init__(self, tag: str, *values: Any, members: _Members | None = None) -> None:
        super().__init__(members)
        self.tag = tag
        lists = [it if isinstance(it, list) else [it] for it in values]
        self._values = [value for tags in lists for value in tags]
        self.chosen = {
            identity(value): index for index, tags in enumerate(lists) for value in tags
        }
        """The index of each tag's member. A string is its own key."""
        self.has_text_tags = all(isinstance(it, str) for it in self._values)

    def _is_exclusive(self, output: bool) -> bool:
        return True

    def _read(self, value: Any, reading: Reading) -> Any:
        entries = value.__wire__() if isinstance(value, Wired) else value
        if reading.from_attributes and has_attributes(entries):
            tag = getattr(value, to_snake(self.tag), getattr(value, self.tag, UNSET))
            entries = {} if tag is UNSET else {self.tag: tag}
        if not isinstance(entries, dict):
            for member in self._members if value is None else ():
                try:
                    return reading.trial(member, value)
                except ValidationError:
                    continue
            raise wrong_type("an object", value, UNION_TYPE)
        if self.tag not in entries:
            message = f"required field is missing (one of {listed(self._values)})"
            raise refusal(value, [Fault("required", message, (self.tag,))])
        tag = entries[self.tag]
        if (index := self.chosen.get(identity(tag))) is None:
            message = not_among(self._values, tag).message
            raise refusal(tag, [Fault("enum", message, (self.tag,))])
        return reading.inside_union(self._members[index], value)


class AnyOf(Alternatives):
    """The first member that accepts the value."""

    def _is_exclusive(self, output: bool) -> bool:
        return False

    def _read(self, value: Any, reading: Reading) -> Any:
        key = (self, id(value), reading.output)
        if key not in reading.outcomes:
            # The value is kept so that no other takes its id.
            reading.outcomes[key] = (value, self._choose(value, reading))
        outcome = reading.outcomes[key][1]
        if isinstance(outcome, ValidationError):
            raise outcome
        return outcome

    def _choose(self, value: Any, reading: Reading) -> Any:
        """The value as a member reads it, or the error."""
        if self._is_exclusive(reading.output):
            if reading.constructing:
                # A model is of one class, but what it sends may fit two members.
                sent = self._try(plain(value), reading, exclusive=True)
                if isinstance(sent, ValidationError):
                    return sent
            return self._try(value, reading, exclusive=True)
        if reading.output:
            # A member that knows every key goes before one that would drop some.
            reading.output = False
            try:
                exact = self._try(value, reading, exclusive=False)
            finally:
                reading.output = True
            if not isinstance(exact, ValidationError):
                return exact
        return self._try(value, reading, exclusive=False)

    def _try(self, value: Any, reading: Reading, *, exclusive: bool) -> Any:
        fits: dict[int, Any] = {}
        misfits: list[list[ErrorDetails]] = []
        for number, member in enumerate(self._members, 1):
            try:
                fits[number] = reading.trial(member, value)
                if not exclusive:
                    return fits[number]
            except ValidationError as error:
                if is_excepted(errors := details(error)):
                    fits[number] = error
                else:
                    misfits.append(errors)
        if not fits:
            kind = "oneOf" if exclusive else "anyOf"
            return refusal(value, [Fault(kind, _no_member(misfits))])
        first, *others = fits
        if exclusive and others:
            both = f"{first} and {others[0]}"
            message = f"must fit exactly one of the allowed forms, but fits {both}"
            return refusal(value, [Fault("oneOf", message)])
        return fits[first]


class OneOf(AnyOf):
    """The one member that accepts the value.

    Where only their unknown keys tell the members apart, it is not
    `exclusive_in_output`, and an output gets the first.
    """

    def __init__(
        self, *, exclusive_in_output: bool = True, members: _Members | None = None
    ) -> None:
        super().__init__(members)
        self._exclusive_in_output = exclusive_in_output

    def _is_exclusive(self, output: bool) -> bool:
        return self._exclusive_in_output or not output


def _no_member(misfits: list[list[ErrorDetails]]) -> str:
    """Says what the closest member lacked."""
    alike = [errors for errors in misfits if not is_mismatch(errors[0])]
    lacks = min(alike, key=len)[:3] if alike else [errors[0] for errors in misfits]
    reasons = dict.fromkeys(map(_reason, lacks))
    if alike:
        return f"fits none of the allowed forms. For the closest: {'; '.join(reasons)}"
    return f"fits none of the allowed forms: {'; or '.join(reasons)}"


def _reason(error: ErrorDetails) -> str:
    place = f"@{json_path(error['loc'])[1:]}: " if error["loc"] else ""
    return cut(place + error["msg"], _REASON_LENGTH)
