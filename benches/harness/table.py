"""Results, and how they read."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

HEADER = "| Measure | Against | toolspec | Peer | Peer ÷ toolspec | Range | Goal | |"
SCALES = {
    "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
    "B": [(1e9, "GB"), (1e6, "MB")],
}


@dataclass(frozen=True)
class Row:
    """Our samples and a peer's, round by round. Less is better."""

    measure: str
    against: str
    ours: list[float]
    theirs: list[float]
    # The least ratio that meets the goal, if there is one.
    goal: float | None
    unit: str = "s"

    @property
    def ratios(self) -> list[float]:
        return [theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True)]

    @property
    def ratio(self) -> float:
        return median(self.ratios)

    @property
    def verdict(self) -> str:
        if self.goal is None:
            return ""
        return "met" if self.ratio >= self.goal else "missed"


def figure(value: float) -> str:
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def amount(samples: list[float], unit: str) -> str:
    value = median(samples)
    scale, name = next((it for it in SCALES[unit] if value >= it[0]), SCALES[unit][-1])
    return f"{figure(value / scale)} {name}"


def markdown(rows: list[Row]) -> str:
    lines = [HEADER, "|---|---|--:|--:|--:|--:|--:|---|"]
    for above, row in zip([None, *rows], rows, strict=False):
        cells = [
            "" if above and above.measure == row.measure else row.measure,
            row.against,
            amount(row.ours, row.unit),
            amount(row.theirs, row.unit),
            f"**{figure(row.ratio)}**",
            f"{figure(min(row.ratios))}–{figure(max(row.ratios))}",
            "" if row.goal is None else f"{round(row.goal, 2):g}",
            row.verdict,
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def replace(page: str, table: str) -> str:
    """The page with this table in place of its own."""
    before, after = re.split(re.escape(HEADER) + r"\n(?:\|.*\n)*", page)
    return before + table + after


def save(file: Path, rows: list[Row]) -> None:
    file.write_text(json.dumps([asdict(row) for row in rows]))


def load(file: Path) -> list[Row]:
    return [Row(**row) for row in json.loads(file.read_text())]
