// The messages of issues. Each says what to send, so that a model can fix its call in one try.

import { get, typeOf } from "./json.js";
import { fieldsOf, mayBe, membersByTag, resolved } from "./shape.js";
import { byteLength, line, nearest, quoted } from "./text.js";

/** The bytes that a list of names or values may take. */
export const LIST_LIMIT = 240;
export const STEP_LIMIT = "matching the pattern reached its step limit; send a shorter string";

const UNQUOTE_ADVICE = "; send the value itself, not a string of JSON";
const NUMERAL = /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity|nan)$/i;
const NOUNS = {
  any: "any value",
  boolean: "a boolean",
  integer: "an integer",
  number: "a number",
  string: "a string",
  array: "an array",
  tuple: "an array",
  map: "an object",
  object: "an object",
};

export function wrongType(outer, value) {
  const shape = resolved(outer);
  const text = typeof value === "string" ? value : "";
  const isNumeral = (shape.kind === "integer" || shape.kind === "number") && NUMERAL.test(text);
  const isFlag = shape.kind === "boolean" && (text === "true" || text === "false");
  const advice = isNumeral || isFlag ? "; send it without quotes" : containerAdvice(shape, value);
  return `expected ${noun(shape)}${outer.nullable ? " or null" : ""}, got ${describe(value)}${advice}`;
}

export function notTaggedObject(union, value) {
  return `expected an object, got ${describe(value)}${containerAdvice(union, value)}`;
}

export function wideInteger(value) {
  return `must be an integer within ±${Number.MAX_SAFE_INTEGER}, got ${value}`;
}

export function missing(field) {
  const orNull = field.nullable ? " or null" : "";
  const hint = field.hint ? `: ${field.hint}` : "";
  return `required field is missing (${noun(resolved(field)).replace(/^an? /, "")}${orNull}${hint})`;
}

export function missingTag(union) {
  return `required field is missing (${choices(tagsOf(union))})`;
}

export function unknownField(key, shape, object) {
  const names = [...fieldsOf(shape).keys()];
  const meant = nearest(
    key,
    names.filter((name) => get(object, name) === undefined),
  );
  if (meant !== undefined) return `unknown field, did you mean ${quoted(meant)}?`;
  return `unknown field${objectAdvice(shape) || "; this object takes none"}`;
}

export function notAmong(values, isOpen, value) {
  const spelling = (listed) => (typeof listed === "string" ? listed : JSON.stringify(listed));
  const spellings = typeof value === "string" && values.length > 1 ? values.map(spelling) : [];
  const meant = spellings.length > 0 ? spellings.indexOf(nearest(value, spellings)) : -1;
  const advice = meant < 0 ? "" : `; did you mean ${literal(values[meant])}?`;
  return `must be ${choices(values)}${isOpen ? " or another string" : ""}, got ${describe(value)}${advice}`;
}

export function noMember(union, value) {
  const nouns = union.members.map((member) => noun(resolved(member)));
  const expected = line(nouns.filter((it, at) => it !== nouns[at - 1]).join(" or "), LIST_LIMIT);
  const objects = union.members.filter((member) => mayBe(member, "object"));
  const advice = objects.length === 1 ? objectAdvice(resolved(objects[0])) : "";
  return `expected ${expected}, got ${describe(value)}${advice}`;
}

/** A value, or for an array or an object what sort of one it is. */
export function describe(value) {
  if (typeof value === "string") return quoted(value);
  return typeof value === "object" && value !== null ? NOUNS[typeOf(value)] : String(value);
}

export function tagsOf(union) {
  return [...membersByTag(union).keys()];
}

function containerAdvice(shape, value) {
  return typeof value === "string" && /^[[{]/.test(value) ? UNQUOTE_ADVICE : objectAdvice(shape);
}

/** What an object of this shape holds, as the end of a message. It is empty for other shapes. */
function objectAdvice(shape) {
  if (shape.tag !== undefined)
    return `; its ${quoted(shape.tag)} must be ${choices(tagsOf(shape))}`;
  if (!shape.fields?.length) return "";
  return `; the fields are ${list(shape.fields.map((field) => quoted(field.name)))}`;
}

/** What a shape is, in a few words. */
function noun(shape) {
  switch (shape.kind) {
    case "enum":
      return shape.open ? NOUNS.string : choices(shape.values);
    case "array": {
      const item = /^an? (.*)/.exec(briefNoun(shape.items));
      return item ? `an array of ${item[1]}s` : NOUNS.array;
    }
    case "tuple":
      return `an array of exactly ${shape.items.length}`;
    case "union":
      return [...new Set(shape.members.map(briefNoun))].sort().join(" or ");
    default:
      return NOUNS[shape.kind];
  }
}

function briefNoun(outer) {
  const { kind, open, values, tag } = resolved(outer);
  if (open || values?.every((value) => typeof value === "string")) return NOUNS.string;
  return tag === undefined ? (NOUNS[kind] ?? "one of the listed forms") : NOUNS.object;
}

function choices(values) {
  return values.length === 1 ? literal(values[0]) : `one of ${list(values.map(literal))}`;
}

function literal(value) {
  const limit = LIST_LIMIT / 2;
  return typeof value === "string" ? quoted(value, limit) : line(JSON.stringify(value), limit);
}

function list([first, ...rest]) {
  let text = first;
  for (const [at, item] of rest.entries()) {
    if (byteLength(text + item) > LIST_LIMIT) return `${text} and ${rest.length - at} more`;
    text += `, ${item}`;
  }
  return text;
}
