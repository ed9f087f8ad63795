// The formats that are checked. Each takes linear time. Zod's own differ from the RFCs.

const MINUTES_A_DAY = 24 * 60;

// RFC 3339, with its appendix A.
const DATE = /^\d{4}-\d\d-\d\d$/;
const TIME =
  /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))$/;
const DURATION = /^P(?:\d+W|(?:\d+[YMD]){0,3}(?:T(?:\d+[HMS]){1,3})?)$/;
const DURATION_UNITS = /^P(?=.)(?:W|(?:Y|YM|YMD|M|MD|D)?(?:T(?:H|HM|HMS|M|MS|S))?)$/;

// RFC 5321, RFC 1123 and RFC 4291.
const LOCAL_PART =
  /^(?:[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*|"(?:[\t !#-[\]-~]|\\[!-~])*")$/;
const LABEL = /^(?!(?!xn)..--)[A-Za-z\d](?:[A-Za-z\d-]{0,61}[A-Za-z\d])?$/;
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;
const IPV6_GROUP = /^[\da-f]{1,4}$/i;
const LONGEST_IPV6 = 45;

// RFC 3986.
const URI_PARTS =
  /^(?:([A-Za-z][A-Za-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;
const AUTHORITY = /^(?:[\w.~!$&'()*+,;=%:-]*@)?(?:\[([^\]]*)\]|[\w.~!$&'()*+,;=%-]*)(?::\d*)?$/;
const IP_FUTURE = /^v[\da-f]+\.[\w.~!$&'()*+,;=:-]+$/i;
const URI_TEXT = /^[\w.~!$&'()*+,;=%:@/?-]*$/;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** An example and a test for each format, by its name. */
export const FORMATS = {
  __proto__: null,
  "date-time": { example: "2026-01-31T09:30:00Z", accepts: isDateTime },
  date: { example: "2026-01-31", accepts: isDate },
  time: { example: "09:30:00Z", accepts: isTime },
  duration: { example: "P1DT2H", accepts: isDuration },
  email: { example: "name@example.com", accepts: isEmail },
  hostname: { example: "example.com", accepts: isHostname },
  ipv4: { example: "192.0.2.1", accepts: (text) => IPV4.test(text) },
  ipv6: { example: "2001:db8::1", accepts: isIpv6 },
  uri: { example: "https://example.com/a", accepts: (text) => isUri(text, false) },
  "uri-reference": { example: "../a?b=c", accepts: (text) => isUri(text, true) },
  uuid: { example: "123e4567-e89b-12d3-a456-426614174000", accepts: (text) => UUID.test(text) },
};

function isDateTime(text) {
  return (
    (text[10] === "T" || text[10] === "t") && isDate(text.slice(0, 10)) && isTime(text.slice(11))
  );
}

function isDate(text) {
  if (!DATE.test(text)) return false;
  const [year, month, day] = [+text.slice(0, 4), +text.slice(5, 7), +text.slice(8)];
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return (
    day >= 1 && day <= [0, 31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month]
  );
}

function isTime(text) {
  if (!text.startsWith("60", 6)) return TIME.test(text);
  // A leap second is at 23:59 UTC.
  const [, hour, minute, , sign, hours = 0, minutes = 0] = TIME.exec(text) ?? [];
  const offset = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return (
    (Number(hour) * 60 + Number(minute) - offset + MINUTES_A_DAY) % MINUTES_A_DAY ===
    MINUTES_A_DAY - 1
  );
}

function isDuration(text) {
  return DURATION.test(text) && DURATION_UNITS.test(text.replace(/\d+/g, ""));
}

function isEmail(text) {
  const at = text.lastIndexOf("@");
  if (at < 0 || at > 64 || !LOCAL_PART.test(text.slice(0, at))) return false;
  const domain = text.slice(at + 1);
  if (!domain.startsWith("[") || !domain.endsWith("]")) return isHostname(domain);
  const address = domain.slice(1, -1);
  return /^IPv6:/i.test(address) ? isIpv6(address.slice(5)) : IPV4.test(address);
}

function isHostname(text) {
  return text.length <= 253 && text.split(".").every((label) => LABEL.test(label));
}

function isIpv6(text) {
  if (text.length > LONGEST_IPV6) return false;
  const end = text.lastIndexOf(":") + 1;
  const halves = (IPV4.test(text.slice(end)) ? `${text.slice(0, end)}0:0` : text).split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  const isComplete =
    halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isComplete && groups.every((group) => IPV6_GROUP.test(group));
}

function isUri(text, mayBeRelative) {
  const [, scheme, authority = "", path, query = "", fragment = ""] = URI_PARTS.exec(text);
  if (scheme === undefined && (!mayBeRelative || /^[^/]*:/.test(path))) return false;
  const host = AUTHORITY.exec(authority);
  if (!host || (host[1] !== undefined && !isIpv6(host[1]) && !IP_FUTURE.test(host[1])))
    return false;
  return [path, query, fragment].every((part) => URI_TEXT.test(part)) && !BAD_ESCAPE.test(text);
}
