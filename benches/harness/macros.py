"""Tool definitions as a user of rmcp's macros and schemars would write them."""

import json
import re

from .workload import Json

SCALARS = {"string": "String", "integer": "i64", "number": "f64", "boolean": "bool"}
BOUNDS = {
    "minimum": ("range", "min"),
    "maximum": ("range", "max"),
    "minLength": ("length", "min"),
    "maxLength": ("length", "max"),
    "minItems": ("length", "min"),
}
DERIVE = "#[derive(Debug, Deserialize, JsonSchema)]"
METHOD = """\
    #[tool(name = {name}, description = {description})]
    async fn tool_{number}(
        &self,
        Parameters(_args): Parameters<{arguments}>,
    ) -> Result<CallToolResult, ErrorData> {{
        Err(ErrorData::internal_error("not implemented", None))
    }}
"""


def literal(text: str) -> str:
    return json.dumps(re.sub(r"\s", " ", text), ensure_ascii=False)


def rust_type(schema: Json, items: list[str]) -> str:
    """Adds the structs and enums that it needs to `items`. A union is left untyped."""
    kind = str(schema.get("type"))
    if kind == "array":
        return f"Vec<{rust_type(schema.get('items', {}), items)}>"
    if kind == "string" and "enum" in schema:
        keyword = "enum"
        members = [
            f"    #[serde(rename = {literal(value)})] V{number},\n"
            for number, value in enumerate(schema["enum"])
        ]
    elif "properties" in schema:
        keyword = "struct"
        members = [
            field(number, name, schema, items) for number, name in enumerate(schema["properties"])
        ]
    else:
        return SCALARS.get(kind, "serde_json::Value")
    name = f"Type{len(items)}"
    items.append(f"{DERIVE}\n#[allow(dead_code)]\n{keyword} {name} {{\n{''.join(members)}}}\n")
    return name


def field(number: int, name: str, parent: Json, items: list[str]) -> str:
    schema = parent["properties"][name]
    rust = rust_type(schema, items)
    if name not in parent.get("required", []):
        rust = f"Option<{rust}>"
    attributes = [f"doc = {literal(schema.get('description', name))}"]
    attributes.append(f"serde(rename = {literal(name)})")
    bounds: dict[str, list[str]] = {}
    for key, (group, end) in BOUNDS.items():
        if key in schema:
            bounds.setdefault(group, []).append(f"{end} = {schema[key]}")
    attributes += [f"schemars({group}({', '.join(ends)}))" for group, ends in bounds.items()]
    return "".join(f"    #[{it}]\n" for it in attributes) + f"    field_{number}: {rust},\n"


def source(tools: list[Json]) -> str:
    items: list[str] = []
    methods = [
        METHOD.format(
            number=number,
            name=literal(tool["name"]),
            description=literal(tool["description"]),
            arguments=rust_type({"properties": {}} | tool["inputSchema"], items),
        )
        for number, tool in enumerate(tools)
    ]
    return f"{''.join(items)}#[tool_router]\nimpl Tools {{\n{''.join(methods)}}}\n"
