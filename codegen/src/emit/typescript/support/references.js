// Finds what the `$ref`s and `$dynamicRef`s of a JSON Schema document lead to.

import { get, isObject } from "./json.js";

const BASE = "schema://rule/";
const DIALECT = "https://json-schema.org/draft/2020-12/schema";

const IN_PLACE = [
  "additionalProperties",
  "contains",
  "contentSchema",
  "else",
  "if",
  "items",
  "not",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
];
const IN_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const IN_MAPS = [
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
];

/** The subschemas of one document, by their URIs. */
export class References {
  #resources = new Map();
  #anchors = new Map();
  #bases = new Map();

  constructor(document) {
    this.#resources.set(BASE, document);
    this.#index(document, BASE);
    this.#index(metaSchema(), DIALECT);
  }

  /** The URI of the resource that a subschema is in. */
  baseOf(schema) {
    return this.#bases.get(schema);
  }

  /** The target of `schema[keyword]`. `scope` lists the resources that were entered on the way. */
  target(schema, keyword, scope) {
    const [uri, fragment] = resolve(schema[keyword], this.baseOf(schema));
    if (fragment === "" || fragment.startsWith("/")) return this.#follow(uri, fragment);
    const anchored = (resource) => this.#anchors.get(`${resource}#${fragment}`);
    const isDynamic = (it) => it?.$dynamicAnchor === fragment;
    const target = anchored(uri);
    return keyword === "$dynamicRef" && isDynamic(target)
      ? (scope.map(anchored).find(isDynamic) ?? target)
      : target;
  }

  #follow(uri, pointer) {
    let [target, base] = [this.#resources.get(uri), uri];
    for (const part of pointer.split("/").slice(1)) {
      base = this.baseOf(target) ?? base;
      const key = part.replaceAll("~1", "/").replaceAll("~0", "~");
      target = Array.isArray(target) ? target[key] : get(target, key);
    }
    // A pointer may lead under a keyword that holds no schemas.
    if (!this.#bases.has(target)) this.#index(target, base);
    return target;
  }

  #index(schema, outer) {
    if (!isObject(schema)) return;
    const [base] = typeof schema.$id === "string" ? resolve(schema.$id, outer) : [outer];
    this.#bases.set(schema, base);
    if (!this.#resources.has(base)) this.#resources.set(base, schema);
    for (const name of [schema.$anchor, schema.$dynamicAnchor]) {
      if (name !== undefined) this.#anchors.set(`${base}#${name}`, schema);
    }
    const collections = [...IN_LISTS, ...IN_MAPS].flatMap((keyword) =>
      Object.values(schema[keyword] ?? {}),
    );
    for (const inner of [...IN_PLACE.map((keyword) => schema[keyword]), ...collections])
      this.#index(inner, base);
  }
}

/** A reference as an absolute URI and a decoded fragment. */
function resolve(reference, base) {
  const [address, fragment = ""] = reference.split("#");
  const uri =
    address === "" ? base : URL.canParse(address, base) ? new URL(address, base).href : address;
  return [uri, decodeURIComponent(fragment)];
}

/** What makes a value a schema of draft 2020-12. A document may refer to this, outside itself. */
function metaSchema() {
  const schema = () => ({ $dynamicRef: "#meta" });
  const all = (keywords, rule) => Object.fromEntries(keywords.map((keyword) => [keyword, rule]));
  const names = { type: "array", items: { type: "string" }, uniqueItems: true };
  const type = { enum: ["array", "boolean", "integer", "null", "number", "object", "string"] };
  const counts = ["Length", "Items", "Contains", "Properties"].flatMap((it) => [
    `min${it}`,
    `max${it}`,
  ]);
  const texts = [
    "$anchor",
    "$dynamicAnchor",
    "$comment",
    "title",
    "description",
    "pattern",
    "format",
    "contentEncoding",
    "contentMediaType",
  ];
  const properties = {
    ...all(IN_PLACE, schema()),
    ...all(IN_LISTS, { type: "array", minItems: 1, items: schema() }),
    ...all(IN_MAPS, { type: "object", additionalProperties: schema() }),
    ...all(counts, { type: "integer", minimum: 0 }),
    ...all(texts, { type: "string" }),
    ...all(["$id", "$ref", "$dynamicRef"], { type: "string", format: "uri-reference" }),
    ...all(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], { type: "number" }),
    ...all(["uniqueItems", "deprecated", "readOnly", "writeOnly"], { type: "boolean" }),
    ...all(["enum", "examples"], { type: "array" }),
    $schema: { type: "string", format: "uri" },
    $vocabulary: { type: "object", additionalProperties: { type: "boolean" } },
    multipleOf: { type: "number", exclusiveMinimum: 0 },
    type: { anyOf: [type, { type: "array", items: type, minItems: 1, uniqueItems: true }] },
    required: names,
    dependentRequired: { type: "object", additionalProperties: names },
    dependencies: { type: "object", additionalProperties: { anyOf: [schema(), names] } },
  };
  return { $dynamicAnchor: "meta", type: ["object", "boolean"], properties };
}
