// What the entries of shapes.js hold, and questions about them.

import { typeOf } from "./json.js";

/**
 * What a JSON value must be. Its constraints are further keys, named as in JSON Schema.
 *
 * @typedef {object} Shape
 * @property {"any" | "boolean" | "integer" | "number" | "string" | "array" | "tuple" | "map"
 *   | "object" | "enum" | "union" | "ref"} kind
 * @property {boolean} [nullable] Whether null is accepted, whatever else the shape says.
 * @property {object} [notes] The keywords that check nothing, such as `description`.
 * @property {boolean} [recursive] Whether it can contain itself.
 * @property {() => Shape} [to] The shape that a reference narrows.
 * @property {Shape | Shape[]} [items] The items of an array, or those of a tuple.
 * @property {Field[]} [fields]
 * @property {Shape | false} [others] The values of keys that are not fields. When it is absent,
 *   those are refused in an input and ignored in an output.
 * @property {unknown[]} [values] The values of an enum.
 * @property {boolean} [open] Whether an enum accepts any other string too.
 * @property {(Shape & { tags?: unknown[] })[]} [members]
 * @property {string} [tag] The field that tells a union's members apart.
 * @property {Side[]} [exclusive] The sides on which a union is `oneOf`.
 *
 * @typedef {Shape & { name: string, required?: boolean, hint?: string, default?: unknown }} Field
 * @typedef {"input" | "output"} Side
 */

const JSON_TYPES = {
  boolean: "boolean",
  integer: "number",
  number: "number",
  string: "string",
  array: "array",
  tuple: "array",
  map: "object",
  object: "object",
};

/** Remembers what `compute` gives for each shape, or for each shape and side. */
export function perShape(compute) {
  const sides = { input: new WeakMap(), output: new WeakMap() };
  return (shape, side = "input") => {
    if (!sides[side].has(shape)) sides[side].set(shape, compute(shape, side));
    return sides[side].get(shape);
  };
}

/** `shape`, and then each shape that it refers to in turn. A value must satisfy them all. */
export function chain(shape) {
  const shapes = [shape];
  while (shapes.at(-1).kind === "ref") shapes.push(shapes.at(-1).to());
  return shapes;
}

/** The end of the chain, which is never a reference. */
export function resolved(shape) {
  return shape.kind === "ref" ? resolved(shape.to()) : shape;
}

/** The fields of an object by their names. Other shapes have none. */
export const fieldsOf = /* @__PURE__ */ perShape(
  (shape) => new Map(shape.fields?.map((field) => [field.name, field])),
);

/** The members of a tagged union, by each value of the tag. */
export const membersByTag = /* @__PURE__ */ perShape(
  (union) => new Map(union.members.flatMap((member) => member.tags.map((tag) => [tag, member]))),
);

/** Whether an object refuses the keys that are not its fields. */
export function refusesOthers(object, side) {
  return object.others === false || (object.others === undefined && side === "input");
}

/** Whether the shape may accept a value of this JSON type. A union may accept any. */
export function mayBe(outer, type) {
  if (outer.nullable && type === "null") return true;
  const { kind, open, values } = resolved(outer);
  if (kind === "enum")
    return (open && type === "string") || values.some((it) => typeOf(it) === type);
  return kind === "any" || kind === "union" || JSON_TYPES[kind] === type;
}
