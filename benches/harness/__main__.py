"""The command line."""

import argparse
import sys
from pathlib import Path

from . import arguments, builds, chart, compiler, http, start, stdio, table
from .bench import Bench

GROUPS = {
    "arguments": arguments.measure,
    "stdio": stdio.measure,
    "http": http.measure,
    "start": start.measure,
    "compiler": compiler.measure,
    "edit": builds.edit_loop,
    "build": builds.clean_build,
}
PAGE = Path("docs/performance.md")


def main() -> None:
    parser = argparse.ArgumentParser("benches/run", description="Measure toolspec and its peers.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"only: {', '.join(GROUPS)}")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--brief", action="store_true", help="lint and try the harness, unoptimised")
    mode.add_argument("--publish", action="store_true", help=f"update {PAGE} and its chart")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")

    bench = Bench(brief=options.brief)
    groups = options.groups or list(GROUPS)
    for group in groups:
        print(f"Measuring: {group}", file=sys.stderr)
        table.save(bench.folder / f"{group}.json", list(GROUPS[group](bench)))

    # A group that was left out is published as it was last measured.
    shown = GROUPS if options.publish else groups
    rows = [row for group in shown for row in table.load(bench.folder / f"{group}.json")]
    markdown, svg = table.markdown(rows), chart.svg(rows)
    print(markdown)
    if options.brief:
        print("These figures mean nothing: the run was brief.")
    if options.publish:
        PAGE.write_text(table.replace(PAGE.read_text(), markdown))
        PAGE.with_suffix(".svg").write_text(svg)


main()
