// Patterns with lookaround or back-references. They may take exponential time, and `RegExp` cannot
// be stopped, so this matcher counts its steps.

import { assertionHolds, contains, NO_CHARACTER } from "./classes.js";

const FAILED = -1;
const ACCEPTED = null;

/** A pattern, from the JSON of its tree. Matching gives `undefined` at the step limit. */
export function backtracking(source, tree) {
  let start;
  const matches = (text) => {
    start ??= new Compiler(JSON.parse(tree)).start;
    const matcher = new Matcher(Int32Array.from(text, (character) => character.codePointAt(0)));
    const hasMatched = matcher.run(start, 0);
    return matcher.stepsLeft < 0 ? undefined : hasMatched;
  };
  return { source, matches };
}

/** Runs instructions. Each is a function that changes the matcher and gives the next one. */
class Matcher {
  position = 0;
  /** The positions of groups and the counts of loops. */
  slots = [];
  /** Pairs: an instruction and a position to resume at, or a slot and a value to restore. */
  trail = [];

  constructor(points) {
    this.points = points;
    // The first characters earn more, which lets a pattern be quadratic on a text of ordinary size.
    this.stepsLeft = 10_000 + 1000 * Math.min(points.length, 10_000) + 100 * points.length;
  }

  /** Whether the instructions reach their end. What was chosen on the way is then final. */
  run(start, position) {
    const floor = this.trail.length;
    this.position = position;
    let next = start;
    while (next !== ACCEPTED) {
      next = this.stepsLeft-- > 0 ? next(this) : FAILED;
      if (next === FAILED) next = this.#retreat(floor);
      if (next === FAILED) return false;
    }
    const above = this.trail.splice(floor);
    this.stepsLeft -= above.length / 2;
    for (let at = 0; at < above.length; at += 2) {
      if (typeof above[at] === "number") this.trail.push(above[at], above[at + 1]);
    }
    return true;
  }

  /** The character that lies `offset` places ahead. */
  peek(offset) {
    return this.points[this.position + offset] ?? NO_CHARACTER;
  }

  /** Goes on with `first`, and comes back to try `second` if that fails. */
  fork(first, second) {
    this.trail.push(second, this.position);
    return first;
  }

  set(slot, value) {
    if (this.slots[slot] !== value) this.trail.push(slot, this.slots[slot]);
    this.slots[slot] = value;
  }

  #retreat(floor) {
    while (this.trail.length > floor && this.stepsLeft >= 0) {
      const [value, target] = [this.trail.pop(), this.trail.pop()];
      if (typeof target !== "number") {
        this.position = value;
        return target;
      }
      this.slots[target] = value;
    }
    return FAILED;
  }
}

class Compiler {
  #slotCount = 0;
  #groupSlots = new Map();

  constructor({ classes, root }) {
    this.classes = classes;
    this.start = this.#compile(root, 1, ACCEPTED);
  }

  /** The instruction that matches `node` and goes on to `next`. A lookbehind has direction -1. */
  #compile(node, direction, next) {
    const edges = this.classes[node.class];
    const [body] = node.parts ?? [];
    switch (node.kind) {
      case "class":
        return (matcher) => {
          if (!contains(edges, matcher.peek(Math.min(direction, 0)))) return FAILED;
          matcher.position += direction;
          return next;
        };
      case "sequence": {
        const lastFirst = direction > 0 ? node.parts.toReversed() : node.parts;
        return lastFirst.reduce((rest, part) => this.#compile(part, direction, rest), next);
      }
      case "choice": {
        const branches = node.parts.map((part) => this.#compile(part, direction, next));
        return branches.reduceRight((others, branch) => (matcher) => matcher.fork(branch, others));
      }
      case "repeat":
        return this.#repeat(node, direction, next);
      case "group":
        return this.#group(node, direction, next);
      case "reference":
        return this.#reference(node, direction, next);
      case "around": {
        const inside = this.#compile(body, node.behind ? -1 : 1, ACCEPTED);
        return (matcher) => {
          const { position } = matcher;
          const hasMatched = matcher.run(inside, position);
          matcher.position = position;
          return hasMatched === node.negated ? FAILED : next;
        };
      }
      default:
        return (matcher) =>
          assertionHolds(node.kind, edges, matcher.peek(-1), matcher.peek(0)) ? next : FAILED;
    }
  }

  #repeat(node, direction, next) {
    const { min, max, lazy, parts } = node;
    const [count, start] = [this.#slotCount++, this.#slotCount++];
    const groups = groupsIn(node).map((number) => this.#groupSlot(number));
    const mayBeEmpty = parts[0].kind !== "class";
    const head = (matcher) => {
      if (matcher.slots[count] < min) return round;
      if (matcher.slots[count] === max) return next;
      return lazy ? matcher.fork(next, round) : matcher.fork(round, next);
    };
    const body = this.#compile(parts[0], direction, (matcher) => {
      const rounds = matcher.slots[count];
      if (mayBeEmpty && rounds >= min && matcher.slots[start] === matcher.position) return FAILED;
      if (rounds < (max ?? min)) matcher.set(count, rounds + 1);
      return head;
    });
    const round = (matcher) => {
      if (mayBeEmpty) matcher.set(start, matcher.position);
      // Each round starts with its groups empty.
      for (const slot of groups) matcher.set(slot + 1, undefined);
      return body;
    };
    return (matcher) => {
      matcher.set(count, 0);
      return head;
    };
  }

  #group({ number, parts }, direction, next) {
    const slot = this.#groupSlot(number);
    const saving = (at, then) => (matcher) => {
      matcher.set(at, matcher.position);
      return then;
    };
    return saving(slot, this.#compile(parts[0], direction, saving(slot + 1, next)));
  }

  #reference({ number }, direction, next) {
    const slot = this.#groupSlot(number);
    return (matcher) => {
      const [first, second] = [matcher.slots[slot], matcher.slots[slot + 1]];
      if (second === undefined) return next;
      const [from, length] = [Math.min(first, second), Math.abs(second - first)];
      const offset = direction > 0 ? 0 : -length;
      let same = 0;
      while (same < length && matcher.peek(offset + same) === matcher.points[from + same]) same++;
      matcher.stepsLeft -= same >> 4;
      matcher.position += direction * length;
      return same === length ? next : FAILED;
    };
  }

  /** The first of a group's two slots. */
  #groupSlot(number) {
    if (!this.#groupSlots.has(number)) {
      this.#groupSlots.set(number, this.#slotCount);
      this.#slotCount += 2;
    }
    return this.#groupSlots.get(number);
  }
}

function groupsIn(node) {
  const inner = node.parts?.flatMap(groupsIn) ?? [];
  return node.kind === "group" ? [node.number, ...inner] : inner;
}
