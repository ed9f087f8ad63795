// The names that callers should stop using: old ones, which are replaced before the checks, and
// deprecated ones, which are only reported.
//
// The compiler lists the parts of an input that lead to such a field. The first is the whole, and
// they refer to each other by index.

import { get, isObject, keysOf } from "./json.js";
import { MAX_LISTED } from "./repair.js";
import { jsonPath, quoted } from "./text.js";

const RENAMED = "renamed";

/** The outdated names that one call has used. */
export class Uses {
  /** The old names that were replaced. */
  repairs = [];
  /** The deprecated fields that it has. */
  deprecated = new Set();
  /** An issue, if it has one field under two names. */
  conflict;
  #parts;
  #steps = [];

  constructor(parts = []) {
    this.#parts = parts;
  }

  toolRenamed(old, current) {
    const message = `read the tool's old name ${quoted(old)} as ${quoted(current)}`;
    this.repairs.push({ path: "$", code: RENAMED, message });
  }

  /** The arguments, with current names for their fields. */
  updated(args) {
    return this.#parts.length > 0 ? this.#value([0], args) : args;
  }

  /** Reads a value as all of the parts at once, so that it is visited once however unions nest. */
  #value(indexes, value) {
    const isArray = Array.isArray(value);
    if (!isArray && !isObject(value)) return value;
    const parts = this.#withMembers(indexes, value).filter(
      (part) => Boolean(part.array) === isArray,
    );
    if (parts.length === 0) return value;
    if (isArray) return value.map((item, index) => this.#inside(parts, index, item));
    const entries = this.#renamed(parts, value);
    const keys = new Set(entries.map(([key]) => key));
    for (const name of parts.flatMap((part) => part.deprecated ?? [])) {
      if (keys.has(name)) this.deprecated.add(name);
    }
    return Object.fromEntries(
      entries.map(([key, inner]) => [key, this.#inside(parts, key, inner)]),
    );
  }

  /** The parts, and the members that the value may be of the unions among them. */
  #withMembers(indexes, value) {
    const found = new Set(indexes);
    for (const index of found) {
      const { tag = [], members = [] } = this.#parts[index];
      const sent = tag.map((name) => get(value, name)).find((it) => it !== undefined);
      for (const member of members)
        if (tag.length === 0 || member.tags?.includes(sent)) found.add(member.part);
    }
    return [...found].map((index) => this.#parts[index]);
  }

  #renamed(parts, object) {
    const taken = new Set(keysOf(object));
    return keysOf(object).map((key) => {
      const current = parts.map((part) => get(part.renamed, key)).find((it) => it !== undefined);
      if (current === undefined) return [key, object[key]];
      const [path, shown] = [jsonPath([...this.#steps, key]), quoted(current)];
      if (taken.has(current)) {
        const message = `is an old name of ${shown}, which was sent too; send only ${shown}`;
        this.conflict ??= { path, code: RENAMED, message };
        return [key, object[key]];
      }
      taken.add(current);
      if (this.repairs.length < MAX_LISTED) {
        this.repairs.push({ path, code: RENAMED, message: `read the old name as ${shown}` });
      }
      return [current, object[key]];
    });
  }

  #inside(parts, step, value) {
    const under = ({ fields = {}, others }) =>
      (Object.hasOwn(fields, step) ? fields[step] : others) ?? [];
    this.#steps.push(step);
    const updated = this.#value(parts.flatMap(under), value);
    this.#steps.pop();
    return updated;
  }
}
