// `schema:` rules: JSON Schema 2020-12, with this package's patterns and formats.

import { get, isAmong, isObject, keysOf, typeOf } from "./json.js";
import { STEP_LIMIT } from "./messages.js";
import { References } from "./references.js";
import { MAX_ISSUES } from "./refusal.js";
import { ownRules } from "./rules.js";
import { jsonPath, line } from "./text.js";

const MESSAGE_LENGTH = 200;

let documentCount = 0;

/** A rule, from the JSON of its document and each pattern that the document holds. */
export function schemaRule(json, ...patterns) {
  const document = JSON.parse(json);
  const bySource = new Map(patterns.map((pattern) => [pattern.source, pattern]));
  const [references, rules] = [new References(document), new WeakMap()];
  return {
    embedded: embedded(document),
    /** The first ways in which a value does not satisfy it. */
    faults(value) {
      const validation = new Validation(references, bySource, rules);
      const { faults } = validation.apply(document, value, []);
      return validation.hasGivenUp ? [{ steps: [], code: "pattern", message: STEP_LIMIT }] : faults;
    },
  };
}

/** The document as a part of another. An `$id` keeps its references inside it. */
function embedded(document) {
  if (!isObject(document)) return document ? {} : { not: {} };
  const { $schema: _, ...keywords } = document;
  const hasReferences = /"\$(?:ref|dynamicRef)":/.test(JSON.stringify(keywords));
  return hasReferences ? { $id: `schema://rule-${++documentCount}/`, ...keywords } : keywords;
}

/** What a subschema made of a value. */
class Outcome {
  faults = [];
  /** The keys or indexes that it had a say on. */
  evaluated = new Set();

  get holds() {
    return this.faults.length === 0;
  }

  fail(code, message, ...steps) {
    if (this.faults.length >= MAX_ISSUES) return;
    const fault = { steps, code, message: line(message, MESSAGE_LENGTH) };
    const isSame = (it) =>
      it.code === code && it.message === fault.message && jsonPath(it.steps) === jsonPath(steps);
    if (!this.faults.some(isSame)) this.faults.push(fault);
  }

  /** Takes in the outcome of another subschema for the same value. */
  include(other) {
    for (const { code, message, steps } of other.faults) this.fail(code, message, ...steps);
    if (other.holds) for (const step of other.evaluated) this.evaluated.add(step);
  }

  /** Takes in the outcome for the value under a key or an index. */
  includeAt(step, other) {
    for (const { code, message, steps } of other.faults) this.fail(code, message, step, ...steps);
    this.evaluated.add(step);
  }
}

class Validation {
  hasGivenUp = false;
  /** What each reference has found. Where two lead to one subschema, work would double at each level. */
  #followed = new Map();

  constructor(references, patterns, rules) {
    this.references = references;
    this.patterns = patterns;
    this.rules = rules;
  }

  apply(schema, value, outerScope) {
    const outcome = new Outcome();
    if (!isObject(schema)) {
      if (schema !== true) outcome.fail("not", "is not allowed here");
      return outcome;
    }
    const base = this.references.baseOf(schema);
    const scope = outerScope.includes(base) ? outerScope : [...outerScope, base];
    const apply = (subschema, part = value) => this.apply(subschema, part, scope);
    this.#assertions(schema, value, outcome);
    for (const keyword of ["$ref", "$dynamicRef"]) {
      if (keyword in schema)
        outcome.include(this.#follow(this.references.target(schema, keyword, scope), value, scope));
    }
    combinators(schema, outcome, apply);
    if (Array.isArray(value)) items(schema, value, outcome, apply);
    else if (isObject(value)) this.#properties(schema, value, outcome, apply);
    return outcome;
  }

  #follow(target, value, scope) {
    const entry = (map, key) => map.get(key) ?? map.set(key, new Map()).get(key);
    const outcomes = entry(entry(this.#followed, target), scope.join(" "));
    if (!outcomes.has(value)) outcomes.set(value, this.apply(target, value, scope));
    return outcomes.get(value);
  }

  #assertions(schema, value, outcome) {
    const [type, types] = [typeOf(value), [schema.type ?? []].flat()];
    if (
      "type" in schema &&
      !types.includes(type) &&
      !(types.includes("integer") && Number.isInteger(value))
    ) {
      outcome.fail("type", `must be of type ${types.join(" or ")}`);
    }
    if ("const" in schema && !isAmong([schema.const], value)) {
      outcome.fail("const", `must be ${JSON.stringify(schema.const)}`);
    }
    if ("enum" in schema && !isAmong(schema.enum, value)) {
      outcome.fail("enum", `must be one of ${JSON.stringify(schema.enum)}`);
    }
    if (!this.rules.has(schema)) {
      const { enum: _, propertyNames: _names, schemas: _unknown, pattern, ...keywords } = schema;
      this.rules.set(schema, ownRules({ ...keywords, pattern: this.patterns.get(pattern) }));
    }
    for (const rule of this.rules.get(schema)) {
      if (rule.type === type && !this.#decided(rule.holds(value)))
        outcome.fail(rule.code, rule.message(value));
    }
  }

  #decided(verdict) {
    this.hasGivenUp ||= verdict === undefined;
    return verdict;
  }

  #properties(schema, object, outcome, apply) {
    const has = (key) => get(object, key) !== undefined;
    const need = (code, keys) => {
      for (const key of keys) if (!has(key)) outcome.fail(code, "required field is missing", key);
    };
    const entries = (keyword) => Object.entries(schema[keyword] ?? {});
    const present = (keyword) => entries(keyword).filter(([key]) => has(key));
    need("required", schema.required ?? []);
    for (const [, keys] of present("dependentRequired")) need("dependentRequired", keys);
    for (const [, rule] of [...present("dependentSchemas"), ...present("dependencies")]) {
      if (Array.isArray(rule)) need("required", rule);
      else outcome.include(apply(rule));
    }
    const keys = keysOf(object);
    if (schema.propertyNames === false && keys.length > 0) outcome.fail("not", "must have no keys");
    for (const key of keys) {
      const matching = entries("patternProperties").filter(([source]) =>
        this.#decided(this.patterns.get(source).matches(key)),
      );
      const rules = [get(schema.properties, key) ?? [], matching.map(([, rule]) => rule)].flat();
      if (rules.length === 0 && schema.additionalProperties === false) {
        outcome.fail("additionalProperties", "unknown field", key);
        outcome.evaluated.add(key);
      } else if (rules.length === 0 && "additionalProperties" in schema) {
        rules.push(schema.additionalProperties);
      }
      for (const rule of rules) outcome.includeAt(key, apply(rule, object[key]));
      for (const { code, message } of schema.propertyNames
        ? apply(schema.propertyNames, key).faults
        : []) {
        outcome.fail(code === "not" ? code : "propertyNames", `this key ${message}`, key);
      }
    }
    for (const key of unevaluated(schema.unevaluatedProperties, object, keys, outcome, apply)) {
      outcome.fail("unevaluatedProperties", "unknown field", key);
    }
  }
}

function combinators(schema, outcome, apply) {
  for (const subschema of schema.allOf ?? []) outcome.include(apply(subschema));
  for (const keyword of ["anyOf", "oneOf"].filter((it) => it in schema)) {
    const outcomes = schema[keyword].map((subschema) => apply(subschema));
    const fitting = outcomes.filter((it) => it.holds);
    if (fitting.length === 0) {
      const lack = ({ faults: [{ steps, message }] }) =>
        steps.length > 0 ? `${steps.join("/")}: ${message}` : message;
      outcome.fail(keyword, `matches no alternative: ${outcomes.map(lack).join("; or ")}`);
    } else if (fitting.length > 1 && keyword === "oneOf") {
      outcome.fail(keyword, "must match just one alternative");
    } else {
      for (const it of fitting) outcome.include(it);
    }
  }
  if ("not" in schema && apply(schema.not).holds)
    outcome.fail("not", `must not match ${JSON.stringify(schema.not)}`);
  if ("if" in schema) {
    const condition = apply(schema.if);
    if (condition.holds) outcome.include(condition);
    outcome.include(apply(schema[condition.holds ? "then" : "else"] ?? true));
  }
}

function items(schema, list, outcome, apply) {
  const { prefixItems = [], contains, minContains = 1, maxContains = Infinity } = schema;
  let count = 0;
  for (const [index, item] of list.entries()) {
    const rule = prefixItems[index] ?? schema.items;
    if (rule !== undefined) outcome.includeAt(index, apply(rule, item));
    if (contains !== undefined && apply(contains, item).holds) {
      outcome.evaluated.add(index);
      count++;
    }
  }
  if (contains !== undefined && (count < minContains || count > maxContains)) {
    const bound = count < minContains ? `at least ${minContains}` : `at most ${maxContains}`;
    outcome.fail("contains", `must have ${bound} of its items match ${JSON.stringify(contains)}`);
  }
  if (unevaluated(schema.unevaluatedItems, list, [...list.keys()], outcome, apply).length > 0) {
    outcome.fail("unevaluatedItems", "has items that are not allowed");
  }
}

/** Applies `rule` under the keys or indexes that nothing else has had a say on, and gives those refused. */
function unevaluated(rule, value, steps, outcome, apply) {
  if (rule === undefined) return [];
  const left = steps.filter((step) => !outcome.evaluated.has(step));
  for (const step of left) outcome.evaluated.add(step);
  return left.filter((step) => !apply(rule, value[step]).holds);
}
