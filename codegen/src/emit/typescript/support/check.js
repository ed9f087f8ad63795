// Walks a JSON value and finds everything that is wrong with it.
//
// The checker decides what is accepted. The reader is a faster way to accept a valid value.

import { get, isObject, keysOf, set, typeOf } from "./json.js";
import * as messages from "./messages.js";
import { issueText, MAX_ISSUES, toIssue } from "./refusal.js";
import { among, rulesOf } from "./rules.js";
import { fieldsOf, mayBe, membersByTag, refusesOthers, resolved } from "./shape.js";

// Verdicts, from the best to the worst. The schema may well accept what a stated limit refuses.
const ACCEPTED = 0;
const PAST_LIMIT = 1;
const REFUSED = 2;

// What a walk is to find out: whether it may stop at a refusal, and how many faults it describes.
const VERDICT = { stops: true, room: 0 };
const COUNT = { stops: false, room: 0 };
const CLOSEST = { stops: false, room: 3 };
const REPORT = { stops: false, room: MAX_ISSUES };

/** A field's default with the defaults inside it filled. Each caller gets a copy of its own. */
export function defaultOf(field, side) {
  if (typeof field.default !== "object") return field.default;
  return new Checker(side).complete(field, structuredClone(field.default));
}

/** Checks the parts of one value, in which `jsonFault` has found nothing. */
export class Checker {
  /** Each union's outcome for each value, without which recursive ones take exponential time. */
  #outcomes = { input: new Map(), output: new Map() };

  constructor(side) {
    this.side = side;
  }

  accepts(shape, value) {
    return this.walk(VERDICT, shape, value).verdict === ACCEPTED;
  }

  /** The first `faults`, and the `count` of all. */
  report(shape, value) {
    return this.walk(REPORT, shape, value);
  }

  walk(goal, shape, value, steps = []) {
    const walk = new Walk(this, goal, steps);
    walk.value(shape, value);
    return walk;
  }

  /** What a handler gets for an accepted value: its defaults filled, and ignored keys gone. */
  complete(outer, value) {
    const shape = resolved(outer);
    if (typeof value !== "object" || value === null) return value;
    switch (shape.kind) {
      case "array":
        return value.map((item) => this.complete(shape.items, item));
      case "tuple":
        return value.map((item, index) => this.complete(shape.items[index], item));
      case "map":
      case "object":
        return this.#completeObject(shape, value);
      case "union":
        return this.complete(this.choose(shape, value).member, value);
      default:
        return value;
    }
  }

  #completeObject(shape, object) {
    const [fields, result] = [fieldsOf(shape), {}];
    for (const [name, field] of fields) {
      const value = get(object, name);
      if (value !== undefined) set(result, name, this.complete(field, value));
      else if (field.default !== undefined) set(result, name, defaultOf(field, this.side));
    }
    for (const key of shape.others ? keysOf(object) : []) {
      if (!fields.has(key)) set(result, key, this.complete(shape.others, object[key]));
    }
    return result;
  }

  /** The `member` of a union for a value. With a tag it is the one named, whether or not it fits. */
  choose(union, value) {
    if (union.tag !== undefined && value !== null) {
      return { member: membersByTag(union).get(get(value, union.tag)), verdict: ACCEPTED };
    }
    const unions = this.#outcomes[this.side];
    const outcomes = unions.get(union) ?? unions.set(union, new Map()).get(union);
    if (!outcomes.has(value)) outcomes.set(value, this.#search(union, value));
    return outcomes.get(value);
  }

  #search(union, value) {
    if (union.tag !== undefined) return this.#first(union, value);
    if (union.exclusive?.includes(this.side)) return this.#only(union, value);
    if (this.side === "output") {
      // A member that knows every key loses nothing, so it goes before one that ignores some.
      this.side = "input";
      const exact = this.#first(union, value);
      this.side = "output";
      if (exact.verdict !== REFUSED) return exact;
    }
    return this.#first(union, value);
  }

  #first(union, value) {
    let best = { verdict: REFUSED };
    for (const member of union.members) {
      const { verdict } = this.walk(VERDICT, member, value);
      if (verdict < best.verdict) best = { member, verdict };
      if (verdict === ACCEPTED) break;
    }
    return best;
  }

  #only(union, value) {
    let found = { verdict: REFUSED };
    for (const member of union.members) {
      const { verdict } = this.walk(VERDICT, member, value);
      if (verdict === REFUSED) continue;
      if (found.member) return { verdict: REFUSED, several: [found.member, member] };
      found = { member, verdict };
    }
    return found;
  }
}

/** One pass over a value. */
class Walk {
  verdict = ACCEPTED;
  faults = [];
  /** The number of faults, including those with no message. */
  count = 0;

  constructor(checker, goal, steps) {
    this.checker = checker;
    this.goal = goal;
    this.steps = steps;
  }

  value(outer, value) {
    if (outer.nullable && value === null) return;
    if (!this.#structure(outer, resolved(outer), value)) return;
    for (const rule of rulesOf(outer)) {
      if (this.#isDone()) return;
      if (rule.type !== undefined && rule.type !== typeOf(value)) continue;
      if (rule.keys) this.#keys(rule.keys, value);
      else if (rule.schema) this.#schema(rule.schema, value);
      else this.#rule(rule, value);
    }
  }

  /** Checks all but the rules, and tells whether the value is of a sort that they apply to. */
  #structure(outer, shape, value) {
    if (shape.kind === "enum") return this.#rule(among(shape.values, shape.open), value);
    if (shape.kind === "union") {
      this.#union(shape, value);
    } else if (
      !mayBe(shape, typeOf(value)) ||
      (shape.kind === "integer" && !Number.isInteger(value))
    ) {
      this.#refuse("type", () => messages.wrongType(outer, value));
      return false;
    } else if (shape.kind === "integer" && !Number.isSafeInteger(value)) {
      this.#record(PAST_LIMIT, "type", () => messages.wideInteger(value));
    } else if (shape.kind === "array") {
      for (let at = 0; at < value.length && !this.#isDone(); at++)
        this.#inside(at, shape.items, value[at]);
    } else if (shape.kind === "tuple") {
      this.#tuple(shape.items, value);
    } else if (shape.kind === "object" || shape.kind === "map") {
      this.#object(shape, value);
    }
    return true;
  }

  #tuple(shapes, items) {
    const [expected, got] = [shapes.length, items.length];
    for (let at = 0; at < Math.min(expected, got); at++) this.#inside(at, shapes[at], items[at]);
    if (got === expected) return;
    this.#refuse(
      got < expected ? "minItems" : "maxItems",
      () => `must have exactly ${expected} items, got ${got}`,
    );
  }

  #object(shape, object) {
    const fields = fieldsOf(shape);
    for (const key of keysOf(object)) {
      if (this.#isDone()) return;
      if (fields.has(key)) {
        this.#field(fields.get(key), object[key]);
      } else if (shape.others) {
        this.#inside(key, shape.others, object[key]);
      } else if (refusesOthers(shape, this.checker.side)) {
        this.#refuse("additionalProperties", () => messages.unknownField(key, shape, object), [
          key,
        ]);
      }
    }
    for (const [name, field] of fields) {
      if (field.required && get(object, name) === undefined) {
        this.#refuse("required", () => messages.missing(field), [name]);
      }
    }
  }

  #field(field, value) {
    const described = this.faults.length;
    this.#inside(field.name, field, value);
    if (value === null && !field.required && this.faults.length > described) {
      this.faults[described].message += "; leave the field out instead";
    }
  }

  #union(union, value) {
    const { member, verdict, several } = this.checker.choose(union, value);
    const code = union.exclusive?.includes(this.checker.side) ? "oneOf" : "anyOf";
    if (union.tag !== undefined) {
      if (member) this.value(member, value);
      else this.#badTag(union, value);
    } else if (verdict !== ACCEPTED && !this.#hasRoom()) {
      this.#record(verdict, code);
    } else if (several) {
      const numbers = several.map((it) => union.members.indexOf(it) + 1).join(" and ");
      this.#refuse(code, () => `must fit exactly one of the allowed forms, but fits ${numbers}`);
    } else if (verdict === PAST_LIMIT) {
      this.value(member, value);
    } else if (verdict === REFUSED) {
      this.#noMember(union, code, value);
    }
  }

  #badTag(union, value) {
    const tag = get(value, union.tag);
    if (!isObject(value)) this.#refuse("type", () => messages.notTaggedObject(union, value));
    else if (tag === undefined)
      this.#refuse("required", () => messages.missingTag(union), [union.tag]);
    else
      this.#refuse("enum", () => messages.notAmong(messages.tagsOf(union), false, tag), [
        union.tag,
      ]);
  }

  #noMember(union, code, value) {
    const closest = this.#closest(union, value);
    if (!closest) return this.#refuse(code, () => messages.noMember(union, value));
    // Only the outermost union gets a message of its own. Inner ones report what is inside them.
    if (this.goal === CLOSEST) return this.value(closest, value);
    const { faults } = this.checker.walk(CLOSEST, closest, value, [...this.steps]);
    const lack = (it) =>
      it.steps.length === this.steps.length ? it.message : issueText(toIssue(it));
    this.#refuse(
      code,
      () => `fits none of the allowed forms. For the closest: ${faults.map(lack).join("; ")}`,
    );
  }

  /** Of the members of the value's type, the one that knows most of its keys, then has fewest faults. */
  #closest(union, value) {
    const candidates = union.members.filter((member) => mayBe(member, typeOf(value)));
    const scored = candidates.map((member) => {
      const { kind, fields = [] } = resolved(member);
      const known = fields.filter((field) => get(value, field.name) !== undefined).length;
      const { count } = this.checker.walk(COUNT, member, value);
      return { member, known, isVague: kind === "union", count };
    });
    scored.sort((a, b) => b.known - a.known || a.isVague - b.isVague || a.count - b.count);
    return scored[0]?.member;
  }

  #rule(rule, value) {
    const holds = rule.holds(value);
    if (holds === undefined) this.#record(PAST_LIMIT, rule.code, () => messages.STEP_LIMIT);
    else if (!holds) this.#refuse(rule.code, () => rule.message(value));
    return holds;
  }

  #keys(shape, object) {
    for (const key of keysOf(object)) {
      if (this.checker.accepts(shape, key)) continue;
      const cause = () => this.checker.report(shape, key).faults[0].message;
      this.#refuse("propertyNames", () => `the key is not allowed: ${cause()}`, [key]);
    }
  }

  #schema(schema, value) {
    const faults = schema.faults(value);
    for (const { steps, code, message } of this.#hasRoom() ? faults : faults.slice(0, 1)) {
      this.#refuse(code, () => message, steps);
    }
  }

  #inside(step, shape, value) {
    this.steps.push(step);
    this.value(shape, value);
    this.steps.pop();
  }

  #refuse(code, message, below) {
    this.#record(REFUSED, code, message, below);
  }

  #record(verdict, code, message, below = []) {
    this.verdict = Math.max(this.verdict, verdict);
    this.count++;
    if (this.#hasRoom())
      this.faults.push({ steps: [...this.steps, ...below], code, message: message() });
  }

  #hasRoom() {
    return this.faults.length < this.goal.room;
  }

  #isDone() {
    return this.goal.stops && this.verdict === REFUSED;
  }
}
