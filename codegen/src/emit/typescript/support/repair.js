// Repairs arguments that a client changed on their way, where there is just one reading.

import { Checker } from "./check.js";
import { countValues, get, identity, isAmong, isObject, jsonFault, typeOf } from "./json.js";
import { tagsOf } from "./messages.js";
import { fieldsOf, mayBe, membersByTag, refusesOthers, resolved } from "./shape.js";
import { folded, jsonPath, quoted } from "./text.js";

/** The most repairs that are listed. */
export const MAX_LISTED = 100;
/** How many times over an untagged union's members may be tried on the whole of the arguments. */
const TRIALS = 32;
/** The most values that repair may try again, and the most that it may parse out of strings. */
const MAX_ADDED_VALUES = 200_000;

const UNQUOTED = {
  boolean: "a boolean",
  number: "a number",
  array: "an array",
  object: "an object",
};

/** The repaired `args`, which may still fail, and the `repairs`. The original is left as it is. */
export function repair(shape, sent, ignoreKeys) {
  const repairer = new Repairer(sent);
  let args = mayBe(shape, typeOf(sent)) ? sent : repairer.unquoted(shape, sent);
  for (const key of ignoreKeys) {
    if (get(args, key) === undefined || declares(shape, key)) continue;
    args = Object.fromEntries(Object.entries(args).filter(([other]) => other !== key));
    repairer.record("ignored-key", "removed a key listed in ignoreKeys", key);
  }
  if (!accepts(shape, args)) args = repairer.value(shape, args);
  const { repairs } = repairer;
  if (repairs.length > MAX_LISTED) {
    repairs[MAX_LISTED] = {
      path: "$",
      code: "more",
      message: "made more repairs, which are not listed",
    };
  }
  return { args, repairs };
}

/** Whether the tool has an argument of this name itself. */
function declares(outer, key) {
  return (resolved(outer).members ?? [outer]).some((shape) => fieldsOf(resolved(shape)).has(key));
}

function accepts(shape, value) {
  return new Checker("input").accepts(shape, value);
}

class Repairer {
  repairs = [];
  #steps = [];
  #unquotable = MAX_ADDED_VALUES;
  /** The values that trials may still visit. Without it, recursive unions take exponential time. */
  #budget;

  constructor(args) {
    this.#budget = Math.min(TRIALS * (countValues(args) + 1000), MAX_ADDED_VALUES);
  }

  value(outer, sent) {
    const shape = resolved(outer);
    const isTagged = shape.tag !== undefined;
    if (shape.kind === "enum" && !shape.open) return this.#listed(shape.values, sent);
    if (shape.kind === "union" && !isTagged) return this.#untagged(outer, shape.members, sent);
    const value = isTagged || !mayBe(shape, typeOf(sent)) ? this.unquoted(shape, sent) : sent;
    if (Array.isArray(value) && shape.items) {
      const shapeAt = (index) => (shape.kind === "tuple" ? shape.items[index] : shape.items);
      return value.map((item, at) =>
        shapeAt(at) ? this.#inside(at, () => this.value(shapeAt(at), item)) : item,
      );
    }
    if (!isObject(value)) return value;
    if (isTagged) return this.#tagged(shape, value);
    return shape.kind === "object" || shape.kind === "map" ? this.#object(shape, value) : value;
  }

  /** The JSON that a string holds, if that is of a type which `shape` wants. */
  unquoted(shape, value) {
    const parsed = this.#parse(value);
    const type = typeOf(parsed);
    if (!UNQUOTED[type] || !mayBe(shape, type)) return value;
    this.record("unquoted", `read a string as ${UNQUOTED[type]}`);
    return parsed;
  }

  record(code, message, ...below) {
    if (this.repairs.length > MAX_LISTED) return;
    this.repairs.push({ path: jsonPath([...this.#steps, ...below]), code, message });
  }

  #parse(text) {
    if (typeof text !== "string" || this.#unquotable < 0) return undefined;
    let parsed;
    try {
      parsed = JSON.parse(text);
    } catch {
      return undefined;
    }
    this.#unquotable -= countValues(parsed, this.#unquotable);
    if (this.#unquotable < 0) this.#budget = 0;
    return this.#unquotable < 0 || jsonFault(parsed, this.#steps.length) ? undefined : parsed;
  }

  #listed(values, text) {
    if (typeof text !== "string" || values.includes(text)) return text;
    const [spelling, parsed] = [folded(text), this.#parse(text) ?? undefined];
    const readings = values.filter((it) =>
      typeof it === "string" ? folded(it) === spelling : isAmong([it], parsed),
    );
    if (readings.length !== 1) return text;
    this.record("enum-value", "read a string as the listed value that it spells");
    return structuredClone(readings[0]);
  }

  #object(shape, object) {
    const fields = fieldsOf(shape);
    // An open object accepts a key as it is, unless a required field is missing.
    const wanted = [...fields.values()].filter(
      (field) => field.required || refusesOthers(shape, "input"),
    );
    const renamed = this.#renamed(
      wanted.map((field) => field.name),
      [...fields.keys()],
      object,
    );
    const repaired = Object.entries(renamed).flatMap(([key, value]) => {
      const field = fields.get(key);
      if (field && !field.required && (value === null || value === "") && !accepts(field, value)) {
        this.record("blank", "read a blank optional field as absent", key);
        return [];
      }
      const inner = field ?? shape.others;
      return [[key, inner ? this.#inside(key, () => this.value(inner, value)) : value]];
    });
    return Object.fromEntries(repaired);
  }

  /** Gives each absent field the one unknown key that spells it, and no other field, another way. */
  #renamed(wanted, known, object) {
    const unknown = new Map();
    for (const key of Object.keys(object)) {
      if (!known.includes(key))
        unknown.set(folded(key), unknown.has(folded(key)) ? undefined : key);
    }
    const names = new Map();
    for (const name of unknown.size > 0 ? wanted : []) {
      const key = unknown.get(folded(name));
      if (key === undefined || Object.hasOwn(object, name)) continue;
      if (known.filter((other) => folded(other) === folded(name)).length > 1) continue;
      names.set(key, name);
      this.record("renamed-key", `read the key as ${quoted(name)}`, key);
    }
    return Object.fromEntries(
      Object.entries(object).map(([key, value]) => [names.get(key) ?? key, value]),
    );
  }

  #tagged(union, sent) {
    const object = this.#renamed([union.tag], [union.tag], sent);
    if (!Object.hasOwn(object, union.tag)) return object;
    const tag = this.#inside(union.tag, () => this.#listed(tagsOf(union), object[union.tag]));
    const member = membersByTag(union).get(tag);
    return member ? this.value(member, { ...object, [union.tag]: tag }) : object;
  }

  /** Repairs the value towards each member, and keeps the result if all that succeed agree. */
  #untagged(union, members, value) {
    if (this.#budget > 0) this.#budget -= countValues(value, this.#budget) * members.length;
    if (this.#budget <= 0 || accepts(union, value)) return value;
    const done = this.repairs.length;
    const readings = new Map();
    for (const member of members) {
      const trial = this.value(member, value);
      const repairs = this.repairs.splice(done);
      if (accepts(union, trial) && !readings.has(identity(trial)))
        readings.set(identity(trial), { trial, repairs });
    }
    // With the budget spent, a reading may have been missed.
    if (readings.size !== 1 || this.#budget <= 0) return value;
    const [{ trial, repairs }] = readings.values();
    this.repairs.push(...repairs);
    return trial;
  }

  #inside(step, repaired) {
    this.#steps.push(step);
    const value = repaired();
    this.#steps.pop();
    return value;
  }
}
