"""The formats that are checked. Each is ASCII, and takes linear time."""

from __future__ import annotations

import calendar
import re
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address

_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_CLOCK = r"([01]\d|2[0-3]):([0-5]\d)"
_TIME = re.compile(rf"{_CLOCK}:([0-5]\d|60)(?:\.\d+)?(?:[Zz]|([+-]){_CLOCK})")

# RFC 3339, appendix A: the units follow each other with no gap.
_DAYS = r"(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)"
_HOURS = r"T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)"
_DURATION = re.compile(rf"P(?:{_DAYS}(?:{_HOURS})?|{_HOURS}|\d+W)")

_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_LOCAL_PART = re.compile(rf'{_ATOM}(?:\.{_ATOM})*|"(?:[\t !#-\[\]-~]|\\[!-~])*"')
_LABEL = re.compile(r"(?!-|(?!xn)..--)[A-Za-z\d-]{1,63}(?<!-)")
_UUID = re.compile(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}")

# RFC 3986. Percent signs are checked apart, so that each part is one run of characters.
_PLAIN = r"\w\-.~!$&'()*+,;="
_REFERENCE = re.compile(
    rf"(?:(?P<scheme>[A-Za-z][A-Za-z\d+.-]*):|(?![^/?#:]*:))"
    rf"(?://(?:[{_PLAIN}%:]*@)?(?:\[(?P<ip>[^\]]*)\]|[{_PLAIN}%]*)(?::\d*)?(?![^/?#])"
    rf"|(?!//))"
    rf"[{_PLAIN}%:@/]*(?:\?[{_PLAIN}%:@/?]*)?(?:#[{_PLAIN}%:@/?]*)?"
)
_STRAY_PERCENT = re.compile(r"%(?![\da-fA-F]{2})")
_FUTURE_IP = re.compile(rf"[vV][\da-fA-F]+\.[{_PLAIN}:]+")


def _is_date(text: str) -> bool:
    if not (match := _DATE.fullmatch(text)):
        return False
    year, month, day = map(int, match.groups())
    # The calendar repeats every 400 years, and Python's has no year 0.
    return 1 <= day <= calendar.monthrange(2000 + year % 400, month)[1]


def _is_time(text: str) -> bool:
    if not (match := _TIME.fullmatch(text)):
        return False
    hour, minute, second, sign, offset_hours, offset_minutes = match.groups("0")
    offset = int(offset_hours) * 60 + int(offset_minutes)
    in_utc = int(hour) * 60 + int(minute) + (offset if sign == "-" else -offset)
    return second != "60" or (in_utc + 1) % (24 * 60) == 0


def _is_date_time(text: str) -> bool:
    return text[10:11] in {"T", "t"} and _is_date(text[:10]) and _is_time(text[11:])


def _is_hostname(text: str) -> bool:
    return len(text) <= 253 and all(map(_LABEL.fullmatch, text.split(".")))


def _parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except ValueError:
        return False
    return True


def _is_ipv4(text: str) -> bool:
    return _parses(IPv4Address, text)


def _is_ipv6(text: str) -> bool:
    return "%" not in text and _parses(IPv6Address, text)


def _is_email(text: str) -> bool:
    local, _, domain = text.rpartition("@")
    if len(local) > 64 or not _LOCAL_PART.fullmatch(local):
        return False
    if not (domain.startswith("[") and domain.endswith("]")):
        return _is_hostname(domain)
    if domain[:6].lower() == "[ipv6:":
        return _is_ipv6(domain[6:-1])
    return _is_ipv4(domain[1:-1])


def _is_uri_reference(text: str, *, needs_scheme: bool = False) -> bool:
    match = _REFERENCE.fullmatch(text)
    if not match or _STRAY_PERCENT.search(text):
        return False
    ip = match["ip"]
    if ip is not None and not (_is_ipv6(ip) or _FUTURE_IP.fullmatch(ip)):
        return False
    return match["scheme"] is not None or not needs_scheme


_FORMATS: dict[str, Callable[[str], object]] = {
    "date-time": _is_date_time,
    "date": _is_date,
    "time": _is_time,
    "duration": _DURATION.fullmatch,
    "email": _is_email,
    "hostname": _is_hostname,
    "ipv4": _is_ipv4,
    "ipv6": _is_ipv6,
    "uri": lambda text: _is_uri_reference(text, needs_scheme=True),
    "uri-reference": _is_uri_reference,
    "uuid": _UUID.fullmatch,
}


_USUAL_DATE = (
    "[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
    "|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
)
_USUAL_CLOCK = "(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_USUAL_TIME = rf"{_USUAL_CLOCK}:[0-5][0-9](?:\.[0-9]+)?(?:Z|[+-]{_USUAL_CLOCK})"

USUAL_FORMS = {
    "date-time": f"^{_USUAL_DATE}T{_USUAL_TIME}$",
    "date": f"^{_USUAL_DATE}$",
    "time": f"^{_USUAL_TIME}$",
    "uuid": "^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$",
}
"""Patterns for pydantic-core that only valid text matches, though no leap day does."""


def has_format(text: str, name: str) -> bool:
    """Whether `text` is in the named format. Any text is in one that is not checked."""
    check = _FORMATS.get(name)
    return check is None or (text.isascii() and bool(check(text)))
