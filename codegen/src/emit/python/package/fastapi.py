"""The models as FastAPI's query, header, cookie and form parameters."""

from __future__ import annotations

from typing import Any, get_args

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema, from_json

from ._support.fields import fields_of, others_of
from ._support.nulls import accepts
from ._support.shapes import shape_of

__all__ = ["FromText"]


class FromText:
    """Reads a model from text, as in `Annotated[Args, Query(), FromText()]`.

    Text becomes the number or boolean that it spells where its field refuses it as it
    is. Empty text is absent in a field that may be left out and would refuse it.
    """

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        model = shape_of(source).model
        if model is None:
            raise TypeError(f"FromText is for a generated class, not {source!r}")
        return core_schema.no_info_before_validator_function(
            lambda value: _entries(model, value), handler(source)
        )


def _entries(model: Any, sent: Any) -> Any:
    if not isinstance(sent, dict):
        return sent
    entries, others = {}, others_of(model)
    for key, text in sent.items():
        if (field := fields_of(model).get(key)) is None:
            entries[key] = text if others is None else _spelt(others, text)
        elif text != "" or field.is_required or accepts(field.annotation, text):
            entries[key] = _spelt(field.annotation, text)
    return entries


def _spelt(annotation: Any, text: Any) -> Any:
    shape = shape_of(annotation)
    parts = get_args(shape.base)
    if isinstance(text, list) and shape.container is list:
        return [_spelt(parts[0], it) for it in text]
    if isinstance(text, list) and shape.container is tuple:
        return [*map(_spelt, parts, text), *text[len(parts) :]]
    is_text = shape.base is str and not shape.reader
    if not isinstance(text, str) or is_text or accepts(annotation, text):
        return text
    try:
        value = from_json(text, allow_inf_nan=False)
    except ValueError:
        return text
    return value if isinstance(value, int | float) else text
