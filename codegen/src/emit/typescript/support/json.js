// JSON values as JavaScript holds them. A key whose value is `undefined` counts as absent.

/** The most arrays and objects that may be inside one another. */
export const MAX_DEPTH = 120;

/** Whether `value` is a JSON object, as opposed to an array, a `Date`, a `Map` and the like. */
export function isObject(value) {
  if (typeof value !== "object" || value === null) return false;
  return (
    value.constructor === Object || Object.prototype.toString.call(value) === "[object Object]"
  );
}

/** The name that JSON Schema has for the type of a JSON value. */
export function typeOf(value) {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/** The keys that an object has in JSON. */
export function keysOf(object) {
  return Object.keys(object).filter((key) => object[key] !== undefined);
}

/** The value of a key. What every object inherits, such as `constructor`, is not one. */
export function get(object, key) {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Sets a key, even `__proto__`, which assignment would take for the prototype. */
export function set(object, key, value) {
  if (key === "__proto__") {
    Object.defineProperty(object, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  } else {
    object[key] = value;
  }
}

/** Text that two values share exactly when JSON Schema calls them equal. */
export function identity(value) {
  if (Array.isArray(value)) return `[${value.map(identity)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entry = (key) => `${JSON.stringify(key)}:${identity(value[key])}`;
  return `{${keysOf(value).sort().map(entry)}}`;
}

/** Whether `value` equals one of `values`. */
export function isAmong(values, value) {
  if (typeof value !== "object" || value === null) return values.includes(value);
  const alike = values.filter((other) => typeOf(other) === typeOf(value));
  return alike.length > 0 && alike.map(identity).includes(identity(value));
}

/** The indexes of the first item that repeats another, and of that other. */
export function firstRepeat(items) {
  const [scalars, containers] = [new Map(), new Map()];
  for (const [index, item] of items.entries()) {
    const [seen, key] = typeof item === "object" ? [containers, identity(item)] : [scalars, item];
    if (seen.has(key)) return [index, seen.get(key)];
    seen.set(key, index);
  }
  return undefined;
}

/** A fraction divides as the decimal that it prints as, so 0.01 divides 19.99. */
export function isMultiple(value, divisor) {
  if (typeof divisor === "bigint") return Number.isInteger(value) && BigInt(value) % divisor === 0n;
  if (Number.isInteger(divisor)) return value % divisor === 0;
  const [[digits, exponent], [modulus, scale]] = [decimal(value), decimal(divisor)];
  if (digits === 0n) return true;
  return exponent >= scale && (digits * 10n ** BigInt(exponent - scale)) % modulus === 0n;
}

/**
 * A number's magnitude, as digits and a power of ten.
 *
 * @returns {[bigint, number]}
 */
function decimal(number) {
  if (Number.isSafeInteger(number)) return [BigInt(Math.abs(number)), 0];
  const [mantissa, exponent] = Math.abs(number).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  return [BigInt(digits), Number(exponent) + 1 - digits.length];
}

/** How many values and keys `value` is made of. It takes any depth, and stops past `most`. */
export function countValues(value, most = Infinity) {
  const pending = [value];
  let count = 1;
  while (pending.length > 0 && count <= most) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null) continue;
    const inner = Object.values(next);
    count += Array.isArray(next) ? inner.length : 2 * inner.length;
    for (const item of inner) pending.push(item);
  }
  return count;
}

/** Why `value`, inside `depth` arrays and objects, is not JSON that can be checked, if it is not. */
export function jsonFault(value, depth = 0) {
  switch (typeof value) {
    case "boolean":
      return undefined;
    case "string":
      return value.isWellFormed() ? undefined : notJson("a lone surrogate");
    case "number":
      if (Number.isFinite(value)) return undefined;
      if (Number.isNaN(value)) return notJson("NaN");
      return {
        steps: [],
        code: "type",
        message: "the number is outside the range of a 64-bit double",
      };
    case "object":
      return value === null ? undefined : containerFault(value, depth);
    default:
      return notJson(value === undefined ? "undefined" : `a ${typeof value}`);
  }
}

function containerFault(value, depth) {
  const isArray = Array.isArray(value);
  if (!isArray && !isObject(value)) return notJson(Object.prototype.toString.call(value));
  if (depth >= MAX_DEPTH) {
    return { steps: [], code: "depth", message: `nested more than ${MAX_DEPTH} levels deep` };
  }
  for (const step of isArray ? value.keys() : keysOf(value)) {
    if (typeof step === "string" && !step.isWellFormed()) return notJson("a lone surrogate");
    const fault = jsonFault(value[step], depth + 1);
    if (fault) {
      fault.steps.unshift(step);
      return fault;
    }
  }
  return undefined;
}

function notJson(cause) {
  return { steps: [], code: "json", message: `not valid JSON: ${cause}` };
}
