// Shows a caller's text back: cut short, on one line, and with nothing hidden in it.

const VALUE_LIMIT = 48;
const KEY_LIMIT = 200;
/** Longer names are not typos, and comparing them would take quadratic time. */
const LONGEST_TYPO = 256;

const BARE_KEY = /^[A-Za-z_]\w*$/;
const HIDDEN =
  /[\p{Cc}\p{Cs}\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\u{e0000}-\u{e007f}]/u;
const ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** The length of `text` in UTF-8. */
export function byteLength(text) {
  let bytes = 0;
  for (const character of text) {
    bytes += character.length > 1 ? 4 : character < "\x80" ? 1 : character < "\u0800" ? 2 : 3;
  }
  return bytes;
}

/** The length of `text` in code points, which is how JSON Schema counts. */
export function characterCount(text) {
  let count = text.length;
  for (let at = 0; at < text.length; at++) {
    if ((text.charCodeAt(at) & 0xfc00) === 0xdc00) count--;
  }
  return count;
}

/** At most `limit` characters of `text`, between quotes. */
export function quoted(text, limit = VALUE_LIMIT, quote = '"') {
  let shown = "";
  let count = 0;
  for (const character of text) {
    if (count++ === limit) return `${quote}${shown}…${quote}`;
    shown += character === quote || character === "\\" ? `\\${character}` : visible(character);
  }
  return quote + shown + quote;
}

/** About `limit` bytes of `text` at most. */
export function line(text, limit) {
  let shown = "";
  let bytes = 0;
  for (const character of text) {
    if (bytes >= limit) return `${shown}…`;
    const piece = visible(character);
    shown += piece;
    bytes += byteLength(piece);
  }
  return shown;
}

/** About `limit` characters of `text` at most, without its middle. */
export function ends(text, limit) {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit / 2)}…${text.slice(-limit / 2)}`.toWellFormed();
}

function visible(character) {
  if (!HIDDEN.test(character)) return character;
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return ESCAPES[character] ?? character.split("").map(escaped).join("");
}

/** Keys and indexes as a JSONPath, such as `$.a[0]['b c']`. */
export function jsonPath(steps) {
  const part = (step) => {
    if (typeof step === "number") return `[${step}]`;
    const isBare = step.length <= KEY_LIMIT && BARE_KEY.test(step);
    return isBare ? `.${step}` : `[${quoted(step, KEY_LIMIT, "'")}]`;
  };
  return `$${steps.map(part).join("")}`;
}

/** `name` with neither case nor word separators. A leading dash is a sign, and stays. */
export function folded(name) {
  const letters = name.replace(/[-_ ]/g, "").toLowerCase();
  if (letters === "") return name;
  return name.startsWith("-") ? `-${letters}` : letters;
}

/** The candidate that `name` was probably meant to be, if any is close. */
export function nearest(name, candidates) {
  if (name.length > LONGEST_TYPO) return undefined;
  const own = folded(name);
  let [best, least] = [undefined, Infinity];
  for (const candidate of candidates) {
    const other = folded(candidate);
    const lengths = [own, other].map(characterCount);
    const distance = editDistance([...own], [...other]);
    const isTypo = distance <= Math.max(...lengths) / 3;
    const isPart = Math.min(...lengths) >= 4 && (own.includes(other) || other.includes(own));
    if ((isTypo || isPart) && distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

/** Counts insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a, b) {
  let before = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const isSwap = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j];
      const replaced = above[j] + Number(a[i] !== b[j]);
      row.push(
        Math.min(replaced, row[j] + 1, above[j + 1] + 1, isSwap ? before[j - 1] + 1 : replaced),
      );
    }
    [before, above] = [above, row];
  }
  return above[b.length];
}
