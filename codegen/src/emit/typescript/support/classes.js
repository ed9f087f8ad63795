// The character classes of a pattern. Each lists the code points at which membership changes.

/** What lies past either end of a text. No class holds it. */
export const NO_CHARACTER = -1;

/** How many of the sorted `edges` are at most `point`. */
export function edgesUpTo(edges, point) {
  let [low, high] = [0, edges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (edges[middle] <= point) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function contains(edges, point) {
  return edgesUpTo(edges, point) % 2 === 1;
}

/** Whether an anchor or a word boundary holds between two characters. */
export function assertionHolds(kind, edges, behind, ahead) {
  if (kind === "notAhead") return !contains(edges, ahead);
  if (kind === "notBehind") return !contains(edges, behind);
  return (contains(edges, behind) !== contains(edges, ahead)) === (kind === "boundary");
}
