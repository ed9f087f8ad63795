// The fast path: checks a value and fills its defaults in one pass. It stops at the first problem,
// and the checker explains it.

import { Checker, defaultOf } from "./check.js";
import { get, isObject, jsonFault, MAX_DEPTH, set, typeOf } from "./json.js";
import { rulesOf } from "./rules.js";
import { mayBe, membersByTag, perShape, refusesOthers, resolved } from "./shape.js";

const TOO_MANY_UNIONS = { steps: [], code: "depth", message: "nested too deep to be checked" };

/**
 * Gives what a handler gets for a value inside `depth` arrays and objects, or `undefined`.
 *
 * @typedef {(value: unknown, depth: number) => unknown} Reader
 */

/**
 * Makes a function that gives a value's `data`, or else its first `faults` and the `count` of all.
 *
 * @returns {(value: unknown) => { data?: unknown, faults?: any[], count?: number }}
 */
export function parser(shape, side) {
  let read;
  return (value) => {
    try {
      read ??= readerOf(shape, side);
      const data = read(value, 0);
      if (data !== undefined) return { data };
      const fault = jsonFault(value);
      return fault ? { faults: [fault], count: 1 } : new Checker(side).report(shape, value);
    } catch (error) {
      // Within MAX_DEPTH, only thousands of unions or `$ref`s inside one another use up the stack.
      if (error instanceof RangeError) return { faults: [TOO_MANY_UNIONS], count: 1 };
      throw error;
    }
  };
}

const readerOf = /* @__PURE__ */ perShape((outer, side) => {
  const read = constrainedReader(outer, side);
  return outer.nullable ? (value, depth) => (value === null ? null : read(value, depth)) : read;
});

function constrainedReader(outer, side) {
  const [shape, rules] = [resolved(outer), rulesOf(outer)];
  const read = structureReader(shape, side);
  if (read && rules.length === 0) return read;
  const hasOneType = !["any", "enum", "union"].includes(shape.kind);
  const isSimple = (rule) => rule.holds && (rule.type === undefined || mayBe(shape, rule.type));
  if (!hasOneType || !rules.every(isSimple)) return checkedReader(outer, side);
  const tests = rules.map((rule) => rule.holds);
  return (value, depth) => {
    const data = read(value, depth);
    if (data === undefined) return undefined;
    for (let at = 0; at < tests.length; at++) if (!tests[at](value)) return undefined;
    return data;
  };
}

/** For what one pass cannot decide. */
function checkedReader(shape, side) {
  return (value, depth) => {
    const checker = new Checker(side);
    return !jsonFault(value, depth) && checker.accepts(shape, value)
      ? checker.complete(shape, value)
      : undefined;
  };
}

const SCALAR_READERS = {
  any: (value, depth) => (jsonFault(value, depth) ? undefined : value),
  boolean: (value) => (typeof value === "boolean" ? value : undefined),
  integer: (value) => (Number.isSafeInteger(value) ? value : undefined),
  number: (value) => (Number.isFinite(value) ? value : undefined),
  string: (value) => (typeof value === "string" && value.isWellFormed() ? value : undefined),
};

/** A container asks for the readers inside it on first use, since types may be recursive. */
const structureReader = /* @__PURE__ */ perShape((shape, side) => {
  switch (shape.kind) {
    case "enum":
      return enumReader(shape);
    case "array":
      return arrayReader(shape, side);
    case "tuple":
      return tupleReader(shape, side);
    case "map":
    case "object":
      return objectReader(shape, side);
    case "union":
      return shape.tag === undefined ? disjointReader(shape, side) : taggedReader(shape, side);
    default:
      return SCALAR_READERS[shape.kind];
  }
});

function enumReader({ values, open }) {
  if (values.some((value) => typeof value === "object" && value !== null)) return undefined;
  const listed = new Set(values);
  return (value) => (listed.has(value) ? value : open ? SCALAR_READERS.string(value) : undefined);
}

function arrayReader(shape, side) {
  let readItem;
  return (items, depth) => {
    if (!Array.isArray(items) || depth >= MAX_DEPTH) return undefined;
    readItem ??= readerOf(shape.items, side);
    const result = [];
    for (let at = 0; at < items.length; at++) {
      const item = readItem(items[at], depth + 1);
      if (item === undefined) return undefined;
      result.push(item);
    }
    return result;
  };
}

function tupleReader(shape, side) {
  let readers;
  return (items, depth) => {
    if (!Array.isArray(items) || items.length !== shape.items.length || depth >= MAX_DEPTH)
      return undefined;
    readers ??= shape.items.map((item) => readerOf(item, side));
    const result = readers.map((read, at) => read(items[at], depth + 1));
    return result.includes(undefined) ? undefined : result;
  };
}

function objectReader(shape, side) {
  const { fields = [], others } = shape;
  const isClosed = refusesOthers(shape, side);
  const requiredCount = fields.filter((field) => field.required).length;
  const defaulted = fields.filter((field) => field.default !== undefined);
  let slots;
  let readOther;
  return (object, depth) => {
    if (!isObject(object) || depth >= MAX_DEPTH) return undefined;
    slots ??= new Map(
      fields.map((it) => [it.name, { read: readerOf(it, side), required: it.required ? 1 : 0 }]),
    );
    readOther ??= others ? readerOf(others, side) : SCALAR_READERS.any;
    const result = {};
    let missing = requiredCount;
    for (const key in object) {
      const value = object[key];
      if (value === undefined || !Object.hasOwn(object, key)) continue;
      const slot = slots.get(key);
      if (slot === undefined && (isClosed || !key.isWellFormed())) return undefined;
      const data = (slot === undefined ? readOther : slot.read)(value, depth + 1);
      if (data === undefined) return undefined;
      if (slot !== undefined) missing -= slot.required;
      if (slot !== undefined || others) set(result, key, data);
    }
    for (const field of defaulted) {
      if (!Object.hasOwn(result, field.name)) set(result, field.name, defaultOf(field, side));
    }
    return missing === 0 ? result : undefined;
  };
}

function taggedReader(union, side) {
  const readOther = checkedReader(union, side);
  return (value, depth) => {
    const member = membersByTag(union).get(get(value, union.tag));
    return (member ? readerOf(member, side) : readOther)(value, depth);
  };
}

/** A union needs no search when no two of its members take the same JSON type. */
function disjointReader(union, side) {
  const types = ["null", "boolean", "number", "string", "array", "object"];
  const takers = types.map((type) => union.members.filter((member) => mayBe(member, type)));
  if (takers.some((members) => members.length > 1)) return undefined;
  const members = new Map(types.map((type, at) => [type, takers[at][0]]));
  return (value, depth) => {
    const member = members.get(typeOf(value));
    return member && readerOf(member, side)(value, depth);
  };
}
