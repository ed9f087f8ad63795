// Makes the Zod schema of a shape.
//
// It is of Zod's own classes, so that it has `.shape`, `.options` and the rest, and frameworks can
// convert it. But it parses with the reader and the checker: Zod's parser differs from JSON Schema,
// skips `__proto__`, and has no bound on depth or on the time that unions take.

import * as z from "zod";
import { defaultOf } from "./check.js";
import { parser } from "./read.js";
import { fitting, omittedText, toIssue } from "./refusal.js";
import { ownRules, rulesOf } from "./rules.js";
import { chain, perShape, refusesOthers, resolved } from "./shape.js";

/** How deep schemas are built inside one another. A longer chain of types goes on lazily. */
const MAX_NESTING = 200;
let nesting = 0;

const TIGHTER = {
  minLength: Math.max,
  maxLength: Math.min,
  minimum: Math.max,
  exclusiveMinimum: Math.max,
  maximum: Math.min,
  exclusiveMaximum: Math.min,
  minItems: Math.max,
  maxItems: Math.min,
  minProperties: Math.max,
  maxProperties: Math.min,
};

/** The keywords that depend on those beside them, or that Zod writes for a shape's structure. */
const STRUCTURAL =
  /^(?:\$|unevaluated|type$|required$|(?:prefixI|i)tems$|(?:p|patternP|additionalP)roperties$|(?:any|one)Of$)/;

/** The schema that reads a shape as an input or as an output. */
export const schemaOf = /* @__PURE__ */ perShape((shape, side) => {
  nesting++;
  try {
    return build(shape, side);
  } finally {
    nesting--;
  }
});

/** The schema of a field, of an item or of another place inside a value. */
function placed(outer, side) {
  if (!resolved(outer).recursive && nesting < MAX_NESTING)
    return orNull(outer, nonNull(outer, side));
  if (!isAlias(outer))
    return orNull(
      outer,
      z.lazy(() => nonNull(outer, side)),
    );
  // Every use of a recursive type shares one schema, which JSON Schema then defines once.
  return orNull(
    outer,
    noted(
      z.lazy(() => schemaOf(outer.to(), side)),
      outer.notes,
    ),
  );
}

function orNull(outer, schema) {
  if (!outer.nullable) return schema;
  // Clients look for the notes beside the `anyOf`.
  return noted(
    z.nullable(schema),
    Object.assign(
      {},
      ...chain(outer)
        .map((it) => it.notes)
        .reverse(),
    ),
  );
}

/** The schema of a shape without its null. A plain reference shares that of the type that it names. */
const nonNull = /* @__PURE__ */ perShape((outer, side) => {
  const shape = outer.nullable ? { ...outer, nullable: false, notes: undefined } : outer;
  return schemaOf(isAlias(shape) && !shape.notes ? shape.to() : shape, side);
});

function isAlias(shape) {
  return shape.kind === "ref" && ownRules(shape).length === 0 && shape.format === undefined;
}

function build(outer, side) {
  const shape = resolved(outer);
  const listed = chain(outer).find((layer) => layer.enum)?.enum;
  let [schema, keywords] = listed ? enumeration(listed) : structure(shape, side);
  // What Zod derives or compiles from a schema is parsed by Zod, and keeps the constraints by this.
  if (rulesOf(outer).length > 0 || shape.kind === "enum") {
    const isContainer = ["array", "tuple", "map", "object"].includes(shape.kind);
    schema = schema.check(runner(isContainer ? constraintsOnly(outer) : outer, side, false));
  }
  for (const layer of chain(outer).reverse())
    keywords = { ...constrained(keywords, layer, side), ...layer.notes };
  return noted(parsingWith(runner(outer, side, true), schema), keywords);
}

/** A schema of Zod's with the shape's structure, and the keywords that Zod would write otherwise. */
function structure(shape, side) {
  const inner = (it) => placed(it, side);
  switch (shape.kind) {
    case "any":
      return [z.unknown(), {}];
    case "boolean":
      return [z.boolean(), {}];
    case "integer":
      return [z.number(), { type: "integer" }];
    case "number":
      return [z.number(), {}];
    case "string":
      return [z.string(), {}];
    case "array":
      return [z.array(inner(shape.items)), {}];
    case "tuple":
      return [z.tuple(shape.items.map(inner)), {}];
    case "map":
      return [z.record(z.string(), inner(shape.others)), { propertyNames: undefined }];
    case "object":
      return object(shape, side);
    case "union":
      return [union(shape, side), {}];
    default: {
      const [schema, keywords] = enumeration(shape.values);
      return shape.open ? [z.union([noted(schema, keywords), z.string()]), {}] : [schema, keywords];
    }
  }
}

function object(shape, side) {
  const fields = {};
  for (const field of shape.fields) {
    // Getters put the work off until `.shape` is read, which parsing never does.
    Object.defineProperty(fields, field.name, {
      enumerable: true,
      get: () => fieldSchema(field, side),
    });
  }
  const isClosed = refusesOthers(shape, side);
  const catchall = shape.others ? placed(shape.others, side) : isClosed ? z.never() : undefined;
  const schema = new ZodPublishedObject({ type: "object", shape: fields, catchall });
  return [schema, catchall ? {} : { additionalProperties: undefined }];
}

/**
 * Zod describes a parsed value unless it is asked otherwise, and so lists fields with defaults as
 * required. LangChain shows that to the model, so they are left out here, as they are published.
 * They stay in draft 7, where OpenAI's strict mode needs them.
 */
const ZodPublishedObject = /* @__PURE__ */ z.core.$constructor(
  "ZodPublishedObject",
  /** @param {z.ZodObject} schema */
  (schema, def) => {
    // @ts-expect-error Only TypeScript files can call a function that asserts through a namespace.
    z.ZodObject.init(schema, def);
    const process = schema._zod.processJSONSchema;
    schema._zod.processJSONSchema = (context, json, params) => {
      process(context, json, params);
      if (context.target !== "draft-2020-12") return;
      json.required = json.required?.filter((name) => !(def.shape[name] instanceof z.ZodDefault));
      if (!json.required?.length) delete json.required;
    };
  },
);

const fieldSchema = /* @__PURE__ */ perShape((field, side) => {
  const schema = placed(field, side);
  if (field.required) return schema;
  const { notes } = field;
  if (field.default === undefined) return noted(schema.optional(), notes);
  const filled = () => defaultOf(field, side);
  return noted(schema.default(filled), { ...notes, default: field.default });
});

function union(shape, side) {
  // A member is never the union itself, so it need not be lazy.
  const options = shape.members.map((member) => orNull(member, nonNull(member, side)));
  const isExclusive = shape.exclusive?.includes(side);
  if (shape.tag !== undefined && options.every((it) => it instanceof z.ZodObject)) {
    return z.discriminatedUnion(shape.tag, options);
  }
  return isExclusive ? z.xor(options) : z.union(options);
}

function enumeration(values) {
  const keywords = values.length === 1 ? { const: values[0], enum: undefined } : { enum: values };
  if (values.some((value) => typeof value === "object" && value !== null))
    return [z.unknown(), keywords];
  if (values.every(Number.isInteger)) keywords.type = "integer";
  const isNames = values.length > 1 && values.every((value) => typeof value === "string");
  return [isNames ? z.enum(values) : z.literal(values), keywords];
}

/** `keywords` with the constraints of one shape added. */
function constrained(keywords, shape, side) {
  const all = { ...keywords };
  const also = (schema) => {
    all.allOf = [...(all.allOf ?? []), schema];
  };
  const add = (keyword, value) => {
    if (all[keyword] === undefined) all[keyword] = value;
    else if (TIGHTER[keyword]) all[keyword] = TIGHTER[keyword](all[keyword], value);
    else also({ [keyword]: value });
  };
  for (const keyword of [...Object.keys(TIGHTER), "multipleOf"]) {
    if (keyword in shape) add(keyword, Number(shape[keyword]));
  }
  for (const keyword of ["format", "uniqueItems"])
    if (keyword in shape) add(keyword, shape[keyword]);
  if (shape.pattern) add("pattern", shape.pattern.source);
  if (shape.propertyNames) {
    const { $schema: _, ...names } = z.toJSONSchema(nonNull(shape.propertyNames, side));
    add("propertyNames", names);
  }
  for (const { embedded } of shape.schemas ?? []) {
    const stands = (keyword) => !STRUCTURAL.test(keyword) && all[keyword] === undefined;
    if (Object.keys(embedded).every(stands)) Object.assign(all, embedded);
    else also(embedded);
  }
  return all;
}

function constraintsOnly(outer) {
  const layer = (inner, shape) => ({ ...shape, kind: "ref", to: () => inner });
  return chain(outer).reduceRight(layer, { kind: "any" });
}

/** Adds keywords to those that `z.toJSONSchema` writes for a schema. */
function noted(schema, keywords = {}) {
  return Object.keys(keywords).length > 0 ? schema.register(z.globalRegistry, keywords) : schema;
}

/** A step of Zod's parser. It puts what was read in the payload, if `fills`, or else issues. */
function runner(shape, side, fills) {
  const parse = parser(shape, side);
  return (payload) => {
    const { data, faults, count } = parse(payload.value);
    if (faults) payload.issues.push(...zodIssues(faults, count, payload.value));
    else if (fills) payload.value = data;
    return payload;
  };
}

/** Has a schema parse with `run`, and so its copies, such as `.describe()` and `.refine()` make. */
function parsingWith(run, schema, hasOtherChecks = false) {
  schema._zod.parse = run;
  if (!hasOtherChecks) schema._zod.run = run;
  const clone = (def, params) => {
    const copy = z.core.clone(schema, def, params);
    const hasSameStructure = def === undefined || params?.parent;
    return hasSameStructure ? parsingWith(run, copy, hasOtherChecks || def !== undefined) : copy;
  };
  return Object.defineProperty(schema, "clone", {
    value: clone,
    configurable: true,
    writable: true,
  });
}

function zodIssues(faults, count, input) {
  const issue = (path, keyword, message) => ({
    code: "custom",
    path,
    message,
    params: { keyword },
    input,
  });
  const listed = fitting(faults.map(toIssue));
  const issues = listed.map(({ code, message }, at) => issue([...faults[at].steps], code, message));
  if (count > listed.length) issues.push(issue([], "more", omittedText(count - listed.length)));
  return issues;
}
