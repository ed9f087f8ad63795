"""Follows the manual's pages on wrapping an API and a script."""

import os
import re
import subprocess
from pathlib import Path


def follow(page, toolspec, folder, variables):
    """Saves each block whose first line names a file, and runs each command of a console block."""
    (folder / "bin").mkdir()
    (folder / "bin/toolspec").symlink_to(toolspec)
    env = variables | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}
    commands = 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", Path(page).read_text(), re.DOTALL):
        if named := re.match(r"# (\S+)\n", block):
            (folder / named[1]).parent.mkdir(exist_ok=True)
            (folder / named[1]).write_text(block[named.end() :])
        elif language == "console":
            for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                line, *shown = step.splitlines()
                ran = subprocess.run(
                    line,
                    shell=True,
                    cwd=folder,
                    env=env,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                assert ran.returncode == 0 or shown, ran
                assert [it for it in shown if it not in ran.stdout] == [], ran
                commands += 1
    assert commands, f"{page} has no commands"


def test_wrapping_an_api_prints_what_the_page_shows(toolspec, tmp_path, gitea, post):
    post("/orgs", username="acme")
    post("/orgs/acme/repos", name="shop")
    variables = {"GITEA_URL": gitea.origin, "GITEA_TOKEN": gitea.token}
    follow("docs/wrap-an-api.md", toolspec, tmp_path, variables)


def test_wrapping_a_script_prints_what_the_page_shows(toolspec, tmp_path):
    follow("docs/wrap-a-script.md", toolspec, tmp_path, {})
