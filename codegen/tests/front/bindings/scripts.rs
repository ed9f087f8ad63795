//! Arguments in the scripts of shells and other interpreters.

use super::assert_errors;

/// Checks a command line whose words have spaces between them. `~` is a space inside a word.
#[track_caller]
fn assert_line(line: &str, expected: &[&str]) {
    let word = |word: &str| format!("'{}'", word.replace('~', " "));
    let words: Vec<_> = line.split_whitespace().map(word).collect();
    let keys = format!("input: {{ x: string }}, command: [{}]", words.join(", "));
    assert_errors(&keys, expected);
}

#[test]
fn an_argument_in_a_script_is_found() {
    let lines = r"sh -c {x}
        sh -c echo~{x}
        /bin/bash -lc echo~{x}
        bash -cl echo~{x}
        bash -c -e echo~{x}
        bash -c -- echo~{x}
        bash -euo pipefail -c echo~{x}
        bash -o errexit +O extglob -xc echo~{x}
        bash --noprofile --rcfile a.sh --login -c echo~{x}
        bash5 -c echo~{x}
        zsh-5.9 -ic echo~{x}
        ./dash -c echo~{x}
        ksh93 -c echo~{x}
        fish --command=echo~{x}
        fish -l -c echo~{x}
        busybox sh -c echo~{x}
        C:\Windows\System32\CMD.EXE /C echo~{x}
        cmd /d /s /c echo {x}
        cmd /k{x}
        powershell -Command echo~{x}
        powershell.exe -NoProfile -ExecutionPolicy Bypass -command echo {x}
        powershell Get-Item~{x}
        pwsh -c echo {x}
        pwsh -Comm echo~{x}
        pwsh -EncodedCommand {x}
        python -c print({x})
        python3.12 -I -c print({x})
        python3.13t -Bc print({x})
        .venv/bin/python3 -W ignore -X dev -cprint({x})
        py -3 -c print({x})
        pypy3 -c print({x})
        {env.PYTHON} -c print({x})
        {env.TOKEN}/bin/python -c print({x})
        node -e f({x})
        nodejs --eval=f({x})
        node --input-type module --eval f({x})
        node -r ./setup.js -p f({x})
        node -pe f({x})
        node -p -e f({x})
        node --no-warnings -e f({x})
        deno eval f({x})
        perl -e print~{x}
        perl5.36.0 -lane print~{x}
        perl -Mstrict -pi.bak -e s/a/{x}/
        perl -e 1; -E say~{x}
        ruby -e puts~{x}
        ruby3.2 -r json -ne puts~{x}
        php -d a=b -r echo~{x};
        osascript -e say~{x}
        npx.cmd -y -p cowsay -c cowsay~{x}
        npx --call=echo~{x}
        npx --yes --package @scope/cli -c cli~{x}
        wsl ls {x}
        wsl.exe -d Debian -- ls {x}
        wsl --exec sh -c echo~{x}
        env sh -c echo~{x}
        /usr/bin/env -i A=b -u C python3 -c print({x})
        env -- env bash -c echo~{x}
        env -S sh~-c~{x}
        sudo -u admin bash -c echo~{x}
        su admin -c echo~{x}
        timeout 5 nice -n 5 env A=b sh -c echo~{x}
        xargs -n1 sh -c echo~{x}
        docker run --rm python:3 python -c print({x})
        docker exec node sh -c echo~{x}
        docker run --user node alpine sh -c echo~{x}
        kubectl exec pod -- sh -c echo~{x}
        uv run python -c print({x})";
    for line in lines.lines() {
        assert_line(line, &["placeholder-in-script"]);
    }
}

#[test]
fn an_argument_of_a_script_is_left_alone() {
    let lines = r#"sh -c echo~"$1" sh {x}
        bash -euo pipefail -c echo~"$2" bash -c {x}
        sh -c echo~{env.TOKEN} {x}
        sh script.sh -c {x}
        bash -e ./run -c {x}
        python3 -c print(1) -c {x}
        python3 script.py -c {x}
        python3 -m http.server -c {x}
        python3 -Wignore::DeprecationWarning script.py {x}
        node -e f() {x}
        node script.js -e {x}
        node --no-warnings cli.js -e {x}
        deno run main.ts eval {x}
        perl -Mfeature=say script.pl {x}
        perl -ne print -- {x}
        perl -pi.backup.e script.pl {x}
        ruby -rset script.rb -e {x}
        pwsh -NoProfile -File script.ps1 -Command {x}
        pwsh script.ps1 {x}
        env NAME={x} sh -c echo~"$NAME"
        npx -y eslint -c {x}
        npx --yes eslint -c {x}
        wsl --shell-type none ls {x}
        docker exec wsl ls {x}
        wsl -d {x} --exec ls {x}
        env -u {x} ls
        env grep -c {x}
        sudo grep -e {x}
        docker exec {x} sh -c uptime
        kubectl set env deployment/{x} A=b
        grep -c {x}
        grep python -c {x}
        git -c color.ui=false log {x}
        sh2html -c {x}
        shasum -c {x}
        python-config -c {x}"#;
    for line in lines.lines() {
        assert_line(line, &[]);
    }
}

#[test]
fn a_script_is_found_inside_groups_and_conditions() {
    let input = "input: { x: string, on: boolean }";
    for run in [
        "[sh, [-c, 'echo {x}'], { if: on, then: a }]",
        "[sh, { if: on, then: -x }, -c, { join: ' ', parts: [echo, '{x}'] }]",
        "[sh, -c, { if: on, then: 'true' }, '{x}']",
        "[sh, -c, { value: { if: on, then: '{x}' }, dash: true }]",
        "[{ literal: sh }, { literal: -c }, { if: on, then: '{x}' }]",
    ] {
        assert_errors(
            &format!("{input}, command: {run}"),
            &["placeholder-in-script"],
        );
    }
    let chosen = "[sh, -c, { join: ' ', parts: [ls, { if: on, then: -l }] }, sh, '{x}']";
    assert_errors(&format!("{input}, command: {chosen}"), &[]);
}

#[test]
fn standard_input_is_a_script_when_there_is_no_other() {
    let keys =
        |run, stdin| format!("input: {{ x: string }}, command: {{ run: {run}, stdin: '{stdin}' }}");
    for run in [
        "[sh]",
        "[bash, -s, a]",
        "[python3, '-']",
        "[env, node]",
        "[wsl]",
    ] {
        assert_errors(&keys(run, "f({x})"), &["placeholder-in-script"]);
        assert_errors(&keys(run, "{x}"), &[]);
    }
    for run in [
        "[sh, a.sh]",
        "[sh, -c, cat]",
        "[python3, -m, json.tool]",
        "[cat]",
        "[npx, --yes, cowsay]",
    ] {
        assert_errors(&keys(run, "f({x})"), &[]);
    }
}
