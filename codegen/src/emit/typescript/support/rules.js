// The constraints. Each is decided here, once, for the reader, the checker and `schema:` alike.

import { FORMATS } from "./formats.js";
import { firstRepeat, isAmong, isMultiple, keysOf } from "./json.js";
import { describe, LIST_LIMIT, notAmong } from "./messages.js";
import { chain, perShape } from "./shape.js";
import { characterCount, line } from "./text.js";

/**
 * A constraint on the values of one JSON type, or of all types.
 *
 * @typedef {object} Rule
 * @property {string} code The keyword.
 * @property {string} [type]
 * @property {(value: any) => boolean | undefined} holds Gives `undefined` at a pattern's step limit.
 * @property {(value: any) => string} message
 */

const SIZES = {
  string: { unit: "character", of: characterCount },
  array: { unit: "item", of: (items) => items.length },
  object: { unit: "key", of: (object) => keysOf(object).length },
};

/** What makes the rule of each keyword, in the order in which their issues are reported. */
export const RULES = {
  // A code point is one or two UTF-16 units, so their number usually decides.
  minLength: (least) =>
    size(
      "string",
      "at least",
      least,
      (it) => it.length >= 2 * least || characterCount(it) >= least,
    ),
  maxLength: (most) =>
    size("string", "at most", most, (it) => it.length <= most || characterCount(it) <= most),
  minimum: (bound) => comparison("at least", bound, (it, least) => it >= least),
  exclusiveMinimum: (bound) => comparison("greater than", bound, (it, below) => it > below),
  maximum: (bound) => comparison("at most", bound, (it, most) => it <= most),
  exclusiveMaximum: (bound) => comparison("less than", bound, (it, above) => it < above),
  multipleOf: (divisor) => comparison("a multiple of", divisor, isMultiple),
  minItems: (least) => size("array", "at least", least, (it) => it.length >= least),
  maxItems: (most) => size("array", "at most", most, (it) => it.length <= most),
  minProperties: (least) => size("object", "at least", least, (it) => keysOf(it).length >= least),
  maxProperties: (most) => size("object", "at most", most, (it) => keysOf(it).length <= most),
  pattern: ({ source, matches }) => ({
    type: "string",
    holds: matches,
    message: (text) => `must match the pattern ${line(source, LIST_LIMIT)}, got ${describe(text)}`,
  }),
  format: (name) =>
    FORMATS[name] && {
      type: "string",
      holds: FORMATS[name].accepts,
      message: (text) =>
        `must be a valid ${name}, such as "${FORMATS[name].example}", got ${describe(text)}`,
    },
  uniqueItems: (isWanted) =>
    isWanted && {
      type: "array",
      holds: (items) => firstRepeat(items) === undefined,
      message: (items) => `items must differ, but [${firstRepeat(items).join("] repeats [")}]`,
    },
  // The checker applies this one and `schemas` itself, since they have issues inside the value.
  propertyNames: (keys) => ({ type: "object", keys }),
  enum: (values) => among(values, false),
  schemas: (schemas) => schemas.map((schema) => ({ schema })),
};

/** The rules of a shape and of those that it narrows. */
export const rulesOf = /* @__PURE__ */ perShape((shape) => chain(shape).flatMap(ownRules));

/** The rules for the keywords that `keywords` has. */
export function ownRules(keywords) {
  const present = Object.keys(RULES).filter((code) => keywords[code] !== undefined);
  const made = (code) =>
    [RULES[code](keywords[code]) || []].flat().map((rule) => ({ code, ...rule }));
  return present.flatMap(made);
}

/** The rule of an enum. */
export function among(values, isOpen) {
  return {
    code: values.length === 1 && !isOpen ? "const" : "enum",
    holds: (value) => (isOpen && typeof value === "string") || isAmong(values, value),
    message: (value) => notAmong(values, isOpen, value),
  };
}

function size(type, relation, count, holds) {
  const { unit, of } = SIZES[type];
  const message = (value) =>
    `must have ${relation} ${count} ${unit}${count === 1 ? "" : "s"}, got ${of(value)}`;
  return { type, holds, message };
}

/** A bound is a string where a number would lose digits, or print otherwise than the spec has it. */
function comparison(relation, written, holds) {
  const bound =
    typeof written === "string" && /^-?\d+$/.test(written) ? BigInt(written) : Number(written);
  return {
    type: "number",
    holds: (value) => holds(value, bound),
    message: (value) => `must be ${relation} ${written}, got ${value}`,
  };
}
