"""The command line."""

import argparse
import sys
from pathlib import Path
from xml.etree import ElementTree

from . import (
    arguments,
    bindings,
    builds,
    chart,
    compiler,
    cores,
    go,
    http,
    importers,
    loaded,
    metrics,
    openapi,
    python,
    start,
    stdio,
    table,
    typescript,
    verify,
)
from .bench import Bench, expect

GROUPS = {
    "arguments": arguments.measure,
    "stdio": stdio.measure,
    "metrics": metrics.measure,
    "http": http.measure,
    "cores": cores.measure,
    "start": start.measure,
    "loaded": loaded.measure,
    "bindings": bindings.measure,
    "openapi": openapi.measure,
    "compiler": compiler.measure,
    "go": go.measure,
    "python": python.measure,
    "typescript": typescript.measure,
    "verify": verify.measure,
    "edit": builds.edit_loop,
    "build": builds.with_http,
    "build-stdio": builds.stdio_only,
}
PAGE = Path("docs/performance.md")


def publish(lines: list[table.Line]) -> None:
    PAGE.write_text(table.replace(PAGE.read_text(), lines))
    PAGE.with_suffix(".svg").write_text(chart.svg(lines))


def main() -> None:
    parser = argparse.ArgumentParser("benches/run", description="Measure toolspec and its peers.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"only: {', '.join(GROUPS)}")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--brief", action="store_true", help="lint and try the harness, unoptimised")
    mode.add_argument("--publish", action="store_true", help="update the docs' tables and chart")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")

    bench = Bench(brief=options.brief)
    lines: list[table.Line] = []
    for group in options.groups or GROUPS:
        print(f"Measuring: {group}", file=sys.stderr)
        measured = [row.summary() for row in GROUPS[group](bench)]
        lines += measured
        # Publishing each group at once keeps its figures if a later one fails.
        if options.publish:
            publish(table.merge(table.parse(PAGE.read_text()), measured))
    # A whole run also drops the lines that nothing measures any more.
    if options.publish and not options.groups:
        publish(lines)

    print(table.markdown(lines))
    if "openapi" in (options.groups or GROUPS):
        print(compared := importers.markdown(bench))
        page = importers.replace(importers.PAGE.read_text(), compared)
        if options.publish:
            importers.PAGE.write_text(page)
    if options.brief:
        page = PAGE.read_text()
        expect(table.replace(page, table.parse(page)), page, f"{PAGE}, read and written again")
        ElementTree.fromstring(chart.svg(lines))
        print("These figures mean nothing: the run was brief.")


main()
