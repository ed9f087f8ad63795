"""Results, and how they read."""

import re
from dataclasses import dataclass
from statistics import median

HEADER = "| Measure | Against | toolspec | Peer | Peer ÷ toolspec | Range | Goal | |"
RULE = "|---|---|--:|--:|--:|--:|--:|---|"
TABLE = re.compile(re.escape(f"{HEADER}\n{RULE}\n") + r"((?:\|.*\n)*)")
SCALES = {
    "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
    "B": [(1e9, "GB"), (1e6, "MB")],
}


@dataclass(frozen=True)
class Line:
    """What the table and the chart show of a row."""

    measure: str
    against: str
    ours: str
    theirs: str
    ratio: float
    least: float
    greatest: float
    goal: float | None
    verdict: str


@dataclass(frozen=True)
class Row:
    """Our samples and a peer's, round by round. Less is better."""

    measure: str
    against: str
    ours: list[float]
    theirs: list[float]
    # The least ratio that meets the goal, if there is one.
    goal: float | None
    # Seconds, bytes, or "" for a count.
    unit: str = "s"

    def summary(self) -> Line:
        ratios = [theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True)]
        ratio = median(ratios)
        return Line(
            self.measure,
            self.against,
            amount(self.ours, self.unit),
            amount(self.theirs, self.unit),
            ratio,
            min(ratios),
            max(ratios),
            self.goal,
            "" if self.goal is None else "met" if ratio >= self.goal else "missed",
        )


def figure(value: float) -> str:
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"


def amount(samples: list[float], unit: str) -> str:
    value = median(samples)
    if not unit:
        return f"{value:,.0f}"
    scale, name = next((it for it in SCALES[unit] if value >= it[0]), SCALES[unit][-1])
    return f"{figure(value / scale)} {name}"


def markdown(lines: list[Line]) -> str:
    text = [HEADER, RULE]
    for above, line in zip([None, *lines], lines, strict=False):
        cells = [
            "" if above and above.measure == line.measure else line.measure,
            line.against,
            line.ours,
            line.theirs,
            f"**{figure(line.ratio)}**",
            f"{figure(line.least)}–{figure(line.greatest)}",
            "" if line.goal is None else f"{round(line.goal, 2):g}",
            line.verdict,
        ]
        text.append(f"| {' | '.join(cells)} |")
    return "\n".join(text) + "\n"


def parse(page: str) -> list[Line]:
    """The lines of the page's table."""
    [body] = TABLE.findall(page)
    lines: list[Line] = []
    for text in body.splitlines():
        cells = [cell.strip(" *") for cell in text.split("|")[1:-1]]
        measure, against, ours, theirs, ratio, spread, goal, verdict = cells
        least, greatest = map(float, spread.split("–"))
        figures = (float(ratio), least, greatest, float(goal) if goal else None)
        lines.append(Line(measure or lines[-1].measure, against, ours, theirs, *figures, verdict))
    return lines


def merge(old: list[Line], new: list[Line]) -> list[Line]:
    """One group's new lines take the place of its old ones, or else go last."""
    measures = {line.measure for line in new}
    at = next((at for at, line in enumerate(old) if line.measure in measures), len(old))
    return old[:at] + new + [line for line in old[at:] if line.measure not in measures]


def replace(page: str, lines: list[Line]) -> str:
    """The page with these lines in its table."""
    return TABLE.sub(lambda _: markdown(lines), page)
