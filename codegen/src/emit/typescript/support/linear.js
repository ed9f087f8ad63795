// Patterns with no lookaround or back-references, matched in one pass. `RegExp` backtracks, and so
// takes exponential time on some of them.
//
// Every way to match is followed at once. A way is at one character class of the pattern, and holds
// the least and the most rounds still to go in each loop around that class, the outermost first.
// Ways whose ranges touch are merged, which keeps them few. Steps are remembered, so most characters
// cost one look-up.

import { assertionHolds, contains, edgesUpTo, NO_CHARACTER } from "./classes.js";

/** The most steps that are remembered for a pattern. */
const MAX_STEPS = 10_000;
const ASCII = 128;

const MATCHED = { ways: null, behind: 0, next: [], matchesAtEnd: true };
const FAILED = { ways: null, behind: 0, next: [], matchesAtEnd: false };

/** A pattern, from the JSON of its tree. */
export function linear(source, tree) {
  let automaton;
  const matches = (text) => {
    automaton ??= new Automaton(JSON.parse(tree));
    return automaton.matches(text);
  };
  return { source, matches };
}

class Automaton {
  constructor({ classes, root }) {
    this.classes = classes;
    this.root = root;
    /** No class tells apart the characters between two of these. */
    this.edges = [...new Set(classes.flat())].sort((a, b) => a - b);
    this.asciiRanges = Uint8Array.from({ length: ASCII }, (_, point) =>
      edgesUpTo(this.edges, point),
    );
    this.nodeIds = new Map();
    this.#forget();
  }

  matches(text) {
    const { asciiRanges, edges } = this;
    let state = this.start;
    for (let at = 0; at < text.length && state.ways !== null; at++) {
      const point = text.codePointAt(at);
      if (point > 0xffff) at++;
      const range = point < ASCII ? asciiRanges[point] : edgesUpTo(edges, point);
      state = state.next[range] ?? this.#remember(state, range, point);
    }
    state.matchesAtEnd ??= this.#advance(state, NO_CHARACTER) === MATCHED;
    return state.matchesAtEnd;
  }

  #forget() {
    this.states = new Map();
    this.stepCount = 0;
    this.start = { ways: new Map(), behind: NO_CHARACTER, next: [], matchesAtEnd: undefined };
  }

  #remember(state, range, point) {
    if (++this.stepCount > MAX_STEPS) this.#forget();
    state.next[range] = this.#advance(state, point);
    return state.next[range];
  }

  #advance({ ways, behind }, ahead) {
    const step = new Step(this.classes, ways, behind, ahead);
    if (behind === NO_CHARACTER ? step.enter(this.root, [[]]) : step.leave(this.root).length > 0)
      return MATCHED;
    if (step.after.size === 0) return FAILED;
    let key = this.classes.map((edges) => Number(contains(edges, ahead))).join("");
    for (const [node, reached] of step.after) {
      if (!this.nodeIds.has(node)) this.nodeIds.set(node, this.nodeIds.size);
      step.after.set(node, merged(reached));
      key += ` ${this.nodeIds.get(node)}:${step.after.get(node).join(";")}`;
    }
    if (!this.states.has(key))
      this.states.set(key, { ways: step.after, behind: ahead, next: [], matchesAtEnd: undefined });
    return this.states.get(key);
  }
}

/** The work at one position of the text. */
class Step {
  /** The ways in which each class matches the character ahead. */
  after = new Map();

  constructor(classes, before, behind, ahead) {
    this.classes = classes;
    this.before = before;
    this.behind = behind;
    this.ahead = ahead;
  }

  /** Moves on the ways that are inside `node`, and gives those that reach its end. */
  leave(node) {
    switch (node.kind) {
      case "class":
        return this.before.get(node) ?? [];
      case "sequence":
        return node.parts.reduce((ways, part) => {
          const passing = ways.length > 0 && this.enter(part, ways) ? ways : [];
          return merged([...passing, ...this.leave(part)]);
        }, []);
      case "choice":
        return merged(node.parts.flatMap((part) => this.leave(part)));
      case "repeat": {
        const inside = this.leave(node.parts[0]);
        const mayBeEmpty = inside.length > 0 && this.#round(node.parts[0], inside);
        return merged(
          inside.filter((way) => mayBeEmpty || way.at(-2) === 0).map((way) => way.slice(0, -2)),
        );
      }
      default:
        return [];
    }
  }

  /** Starts ways on `node`, and tells whether it matches the empty text here. */
  enter(node, ways) {
    switch (node.kind) {
      case "class":
        if (ways.length > 0 && contains(this.classes[node.class], this.ahead)) {
          this.after.set(node, ways.concat(this.after.get(node) ?? []));
        }
        return false;
      case "sequence":
        return node.parts.every((part) => this.enter(part, ways));
      case "choice":
        return node.parts.map((part) => this.enter(part, ways)).includes(true);
      case "repeat": {
        const inside = ways.map((way) => [...way, node.min, node.max ?? Infinity]);
        return this.#round(node.parts[0], inside) || node.min === 0;
      }
      default:
        return assertionHolds(node.kind, this.classes[node.class], this.behind, this.ahead);
    }
  }

  /** Starts another round for the ways that have one left, and tells whether it may be empty. */
  #round(body, ways) {
    const mayBeEmpty = this.enter(body, []);
    // Empty rounds can make up any least count.
    const least = (way) => (mayBeEmpty ? 0 : Math.max(way.at(-2) - 1, 0));
    const counted = ways
      .filter((way) => way.at(-1) > 0)
      .map((way) => [...way.slice(0, -2), least(way), way.at(-1) - 1]);
    if (counted.length > 0) this.enter(body, counted);
    return mayBeEmpty;
  }
}

/** Joins the ways that differ only in their innermost ranges, where those touch. */
function merged(ways) {
  if (ways.length < 2) return ways;
  if (ways[0].length === 0) return [ways[0]];
  const firstDifference = (a, b) => a.findIndex((count, at) => count !== b[at]);
  const order = (a, b) => {
    const at = firstDifference(a, b);
    return at < 0 ? 0 : a[at] - b[at];
  };
  const kept = [];
  for (const way of ways.toSorted(order)) {
    const last = kept.at(-1);
    if (!last || firstDifference(way.slice(0, -2), last) >= 0 || way.at(-2) - 1 > last.at(-1))
      kept.push(way);
    else if (way.at(-1) > last.at(-1)) kept[kept.length - 1] = last.with(-1, way.at(-1));
  }
  return kept;
}
