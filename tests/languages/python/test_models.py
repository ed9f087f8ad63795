"""The models as Python code uses them. Verdicts on JSON are `replay.py`'s to check."""

import copy
import json
import pickle
from calendar import monthrange
from decimal import Decimal
from importlib import metadata
from itertools import product
from types import MappingProxyType, SimpleNamespace
from typing import Any

import awkward_tools as awkward
import basics_tools as basics
import chains_tools as chains
import ops_tools as ops
import pytest
import traps_tools as traps
import types_tools as types
from ops_tools import errors as ops_errors
from pydantic import BaseModel, TypeAdapter, ValidationError, field_validator
from pydantic_core import to_json
from types_tools import errors as types_errors
from types_tools.errors import issues


def sent(model: BaseModel) -> Any:
    value = json.loads(model.model_dump_json())
    assert value == model.model_dump(mode="json")
    return value


def locations(error: pytest.ExceptionInfo[ValidationError]) -> set[tuple[Any, ...]]:
    return {it["loc"] for it in error.value.errors()}


def test_the_constructor_takes_attribute_names_and_the_wire_does_not() -> None:
    assert sent(types.QueryArgs(page_size=5)) == {"pageSize": 5}
    with pytest.raises(ValidationError) as error:
        types.QueryArgs.model_validate({"page_size": 5})
    assert [str(it) for it in issues(error.value)] == [
        '$.page_size: unknown field, did you mean "pageSize"?'
    ]
    assert sent(traps.SwappedArgs(right="a", left=1)) == {"left": "a", "right": 1}


def test_a_value_that_is_no_object_is_told_the_fields() -> None:
    with pytest.raises(ValidationError) as error:
        traps.SwappedArgs.model_validate(7)
    assert [str(it) for it in issues(error.value)] == [
        '$: expected an object, got 7; the fields are "left", "right"'
    ]


def test_what_was_not_set_is_not_sent() -> None:
    args = types.QueryArgs(cursor=None)
    assert (args.page_size, args.cursor, sent(args)) == (20, None, {})
    assert sent(types.QueryArgs(page_size=20)) == {"pageSize": 20}
    assert args.model_dump(by_alias=False) == {}


def test_absent_null_and_set_are_three_states() -> None:
    assert types.UpdateArgs(due=None).assignee is types.UNSET
    assert sent(types.UpdateArgs(due=None, assignee=types.UNSET)) == {"due": None}
    cleared = types.UpdateArgs(due=None, assignee=None)
    assert sent(cleared) == {"due": None, "assignee": None}
    cleared.assignee = types.UNSET
    assert sent(cleared) == {"due": None}


def test_a_default_is_typed_and_is_sent_once_changed_in_place() -> None:
    args = traps.DefaultsArgs()
    assert (args.page.size, args.page.after, args.span) == (20, "x", (1, 2.0))
    args.pages.append(traps.Page(size=1))
    assert sent(args) == {"pages": [{}, {"size": 1}]}
    assert sent(traps.DefaultsArgs()) == {}


def test_a_tag_is_supplied_in_code_and_required_on_the_wire() -> None:
    leaf = types.FilterEq(field="a", value=None)
    args = types.QueryArgs(where=types.FilterNot(of=leaf))
    assert isinstance(args.where, types.FilterNot)
    assert args.where.of is leaf
    assert sent(leaf) == {"op": "eq", "field": "a", "value": None}
    with pytest.raises(ValidationError) as error:
        types.FilterEq.model_validate({"field": "a", "value": None})
    assert locations(error) == {("op",)}


def test_a_location_names_no_member_of_a_union() -> None:
    where = {"op": "all", "of": [{"op": "eq", "field": 1, "value": 1}, {"op": "or"}]}
    with pytest.raises(ValidationError) as error:
        types.QueryArgs.model_validate({"where": where})
    assert locations(error) == {("where", "of", 0, "field"), ("where", "of", 1, "op")}
    assert json.loads(error.value.json())[0]["type"] == "string_type"


def test_construction_and_assignment_are_checked() -> None:
    with pytest.raises(ValidationError, match="must be at most 50, got 51"):
        basics.WebSearchArgs(keyword="a", limit=51)
    with pytest.raises(ValidationError, match="unknown field"):
        basics.AssessTypologyOutput(typology="a", score=1, extra=1)  # type: ignore[call-arg]
    with pytest.raises(ValidationError, match="range of a 64-bit double"):
        types.NumbersArgs(price=float("nan"))
    with pytest.raises(ValidationError, match="expected a JSON value"):
        types.FilterEq(field="a", value={1})  # type: ignore[arg-type]
    with pytest.raises(ValidationError, match="items must differ"):
        traps.DefaultsArgs(pages=[traps.Page(), traps.Page()])
    args = basics.WebSearchArgs(keyword="a")
    with pytest.raises(ValidationError):
        args.limit = True
    args.limit = 3
    assert sent(args) == {"keyword": "a", "limit": 3}


def test_a_named_type_works_alone_and_inside_other_models() -> None:
    class Job(BaseModel):
        slug: types.Slug
        query: types.Query

    job = Job.model_validate_json('{"slug": "a", "query": {"pageSize": 1.0}}')
    assert sent(job) == {"slug": "a", "query": {"pageSize": 1}}
    with pytest.raises(ValidationError) as error:
        Job.model_validate({"slug": "A", "query": {"cursor": None}})
    assert locations(error) == {("slug",), ("query", "cursor")}
    write: Any = TypeAdapter(types.Write).validate_python(
        {"method": "update", "number": 1}
    )
    assert write == types.WriteUpdate(number=1)


def test_a_subclass_adds_its_own_validators() -> None:
    class Trimmed(basics.WebSearchArgs):
        @field_validator("keyword")
        @classmethod
        def trim(cls, keyword: str) -> str:
            return keyword.strip()

    assert Trimmed.model_validate({"keyword": " a "}).keyword == "a"


def test_a_model_survives_copying() -> None:
    args = types.UpdateArgs(due="2024-02-29")
    for other in copy.deepcopy(args), pickle.loads(pickle.dumps(args)):
        assert (other, sent(other)) == (args, {"due": "2024-02-29"})


def test_an_output_may_gain_fields_but_the_same_type_as_an_input_may_not() -> None:
    text = '{"page": {"added": 1}, "price": 1}'
    output = traps.TOOLS["report"].output
    assert output is not None
    assert isinstance(output.model_validate_json(text), traps.Report)
    with pytest.raises(ValidationError):
        traps.Report.model_validate_json(text)


def test_pydantic_describes_a_model_with_its_constraints() -> None:
    schema = types.QueryArgs.model_json_schema()
    assert schema["properties"]["cursor"] == {"type": "string"}
    assert schema["properties"]["pageSize"]["maximum"] == 100
    assert set(schema["$defs"]["FilterNot"]["required"]) == {"op", "of"}
    for package in awkward, traps, types:
        for tool in package.TOOLS.values():
            assert tool.input.model_json_schema(mode="serialization")


def test_a_pattern_that_backtracks_is_stopped() -> None:
    with pytest.raises(ValidationError, match="step limit"):
        traps.PatternsArgs(backtracking="a" * 80 + "!")
    with pytest.raises(ValidationError, match="must match the pattern"):
        traps.PatternsArgs(linear="a" * 100_000 + "!")


def test_only_the_first_deep_problems_are_kept() -> None:
    def count(depth: int) -> int:
        where: Any = {"op": "all", "of": [1] * 500}
        for _ in range(depth):
            where = {"op": "not", "of": where}
        with pytest.raises(ValidationError) as error:
            types.QueryArgs.model_validate({"where": where})
        return error.value.error_count()

    assert (count(2), count(100)) == (500, 20)


MANY = 50_000
KEYS = [f"k{it}" for it in range(MANY)]


@pytest.mark.parametrize(
    ("arguments", "first"),
    [
        ({"words": ["a"] * 70 + [0] * MANY}, "$.words[70]"),
        ({"pages": [{"added": 1}] * MANY}, "$.pages[0].added"),
        ({"grid": [["a"] * 10] * MANY}, "$.grid[0][0]"),
        ({"counts": dict.fromkeys(KEYS, "a")}, "$.counts.k0"),
        ({"open": {"id": 1} | dict.fromkeys(KEYS, 1)}, "$.open.k0"),
        (dict.fromkeys(KEYS, 1), "$.k0"),
    ],
)
def test_checking_stops_after_a_thousand_problems(arguments: Any, first: str) -> None:
    with pytest.raises(ValidationError) as error:
        traps.ManyArgs.model_validate(arguments)
    found = issues(error.value)
    assert 1000 < len(found) < 1100
    assert (found[0].path, found[-1].code) == (first, "too_many_problems")


def test_a_large_value_is_read_whole() -> None:
    arguments = {
        "words": KEYS,
        "counts": dict.fromkeys(KEYS[:2000], 1),
        "open": {"id": 1} | dict.fromkeys(KEYS[:2000], True),
        # The first member's problems are not the value's.
        "either": [0.5] * 2000,
    }
    assert sent(traps.ManyArgs.model_validate(arguments)) == arguments


def test_wide_integers_do_not_stop_a_member_from_being_judged() -> None:
    wide = [1e30] * 2000
    with pytest.raises(ValidationError, match="fits 1 and 2"):
        traps.ManyArgs(either=wide)
    assert traps.ManyArgs(either=[*wide, 0.5]).either == [*wide, 0.5]


def test_a_long_chain_is_built_from_either_end_and_described_whole() -> None:
    link: Any = 1
    for at in reversed(range(90)):
        link = getattr(chains, f"Alias{at}")(next=link)
    assert chains.Link0.model_validate(sent(link)) == link
    for model, name in (chains.LinkArgs, "Link"), (chains.RingArgs, "Ring"):
        described = model.model_json_schema()["$defs"]
        assert set(described) == {f"{name}{at}" for at in range(90)}
        for at in range(89):
            field = described[f"{name}{at}"]["properties"]["next"]
            assert field["$ref"] == f"#/$defs/{name}{at + 1}"
    assert len(chains.ListArgs.model_json_schema(mode="serialization")["$defs"]) >= 89


def test_unions_too_deep_for_the_stack_are_refused() -> None:
    with pytest.raises(ValidationError) as error:
        chains.EitherArgs.model_validate_json('{"v": ' + "[" * 100 + "]" * 100 + "}")
    assert [it.code for it in issues(error.value)] == ["depth"]


def test_descriptions_stay_text() -> None:
    assert (traps.Field.__doc__ or "").strip() == '"Quoted" \\N{x} """ and \\'


def test_the_package_has_the_servers_version_and_only_the_dependencies_it_needs() -> (
    None
):
    def needs(name: str) -> set[str]:
        required = metadata.requires(name) or []
        return {it.partition(">")[0] for it in required if "extra ==" not in it}

    assert metadata.version("awkward-tools") == "2.10"
    assert needs("basics-tools") == {"pydantic", "typing-extensions"}
    assert needs("types-tools") >= {"jsonschema", "regex"}


def test_assigning_to_an_open_model_changes_that_field_alone() -> None:
    args = traps.OpenArgs.model_validate({"a": 1, "page_size": "other"})
    assert (args.page_size, sent(args)) == (20, {"a": 1, "page_size": "other"})
    args.page_size = 5
    setattr(args, "b", 2)  # noqa: B010
    with pytest.raises(ValidationError):
        args.page_size = True
    expected = {"pageSize": 5, "a": 1, "page_size": "other", "b": 2}
    for it in (
        args,
        args.model_copy(),
        copy.deepcopy(args),
        pickle.loads(pickle.dumps(args)),
    ):
        assert (it.page_size, sent(it)) == (5, expected)


def test_a_model_is_read_from_attributes_when_that_is_asked_for() -> None:
    leaf = SimpleNamespace(op="eq", field="a", value=None)
    row = SimpleNamespace(
        page_size=5, cursor=None, where=SimpleNamespace(op="not", of=leaf), id=1
    )
    where = {"op": "not", "of": {"op": "eq", "field": "a", "value": None}}
    args = types.QueryArgs.model_validate(row, from_attributes=True)
    assert sent(args) == {"pageSize": 5, "where": where}
    adapter: TypeAdapter[Any] = TypeAdapter(types.Filter)
    assert adapter.validate_python(row.where, from_attributes=True) == args.where
    for value in row, {"where": leaf}:
        with pytest.raises(ValidationError, match="expected an object"):
            types.QueryArgs.model_validate(value)

    class Row(types.QueryArgs, from_attributes=True):
        pass

    assert sent(Row.model_validate(row)) == sent(args)
    leaf.field = 1
    with pytest.raises(ValidationError) as error:
        types.QueryArgs.model_validate(row, from_attributes=True)
    assert locations(error) == {("where", "of", "field")}
    pages = [SimpleNamespace(size=1), SimpleNamespace(size=1)]
    with pytest.raises(ValidationError, match="items must differ"):
        traps.DefaultsArgs.model_validate({"pages": pages}, from_attributes=True)


@pytest.mark.parametrize(
    ("model", "arguments"),
    [
        (ops.ExecCommandArgs, {"program": "a", "timeout_seconds": Decimal(1)}),
        (ops.ExecCommandArgs, {"program": b"a"}),
        (ops.ExecCommandArgs, {"program": "a", "args": ("a",)}),
        (ops.ExecCommandArgs, MappingProxyType({"program": "a"})),
        (traps.DefaultsArgs, {"span": iter([1, 2.0])}),
        (traps.OpenArgs, {"\ud800": 1}),
        (traps.OpenArgs, {"a": "\ud800"}),
        (traps.OpenArgs, {"a": float("inf")}),
    ],
)
def test_what_pydantic_would_convert_is_refused(
    model: type[BaseModel], arguments: Any
) -> None:
    with pytest.raises(ValidationError):
        model.model_validate(arguments)


def test_a_date_is_accepted_exactly_when_the_calendar_has_it() -> None:
    for year, month, day in product((2023, 2024), range(14), range(33)):
        text = f"{year}-{month:02}-{day:02}T23:59:59.5+01:00"
        if 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]:
            assert ops.LogFilter.model_validate({"since": text}).since == text
            text += "\n"
        with pytest.raises(ValidationError, match="must be a valid date-time"):
            ops.LogFilter.model_validate({"since": text})


def test_an_attribute_name_is_no_key_in_json_text_either() -> None:
    for text in '{"page_size": 5}', '{"pageSize": 5, "page_size": 5}':
        with pytest.raises(ValidationError, match="unknown field"):
            types.QueryArgs.model_validate_json(text)


def test_a_model_is_dumped_alike_however_it_is_made_and_reached() -> None:
    made = ops.ExecCommandArgs.model_construct(
        program="a", backoff=ops.BackoffFixed.model_construct(delay_ms=1)
    )
    expected = {"program": "a", "backoff": {"kind": "fixed", "delay_ms": 1}}
    cleared = ops.LogFilter(text="a", level="warn").model_copy(update={"text": None})
    for value, wire in (made, expected), (cleared, {"level": "warn"}):
        assert sent(value) == json.loads(to_json([value]))[0] == wire
        assert json.loads(value.model_dump_json(indent=2)) == wire


def test_one_class_catches_the_errors_of_every_package() -> None:
    for error in ops_errors.ToolError("a", "b"), types_errors.InvalidArgumentsError([]):
        assert isinstance(pickle.loads(pickle.dumps(error)), ops_errors.AnyToolError)
        assert isinstance(error, types_errors.AnyToolError)
    assert not issubclass(ops_errors.ToolError, types_errors.ToolError)
