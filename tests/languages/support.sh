# shellcheck shell=bash
# What each language's script starts with. Source it.

# shellcheck source=tests/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support.sh"

language=$(basename "$(dirname "$0")")
# shellcheck disable=SC2034 # for the caller
here=$PWD/tests/languages/$language work=$target/tools/$language-packages
export CHECKOUT=$PWD SETS=$target/languages/sets
mkdir -p "$work"

# The tests and the manual's examples start the reference server by its name.
PATH=$target/debug:$PATH
unset OPS_ALLOW OPS_LOG_DIR TOOLSPEC_BEARER_TOKEN

# examples PAGE LANGUAGE FILE: saves each of the page's code blocks in that language as FILE, in a
# folder of its own under ./examples.
examples() {
    awk -v fence="\`\`\`$2" -v file="$3" '
        $0 == "```" { path = "" }
        path { print > path }
        $0 == fence { folder = "examples/example" ++count; system("mkdir -p " folder); path = folder "/" file }
        END { exit !count }
    ' "$CHECKOUT/$1" || fail "$1 has no example in $2"
}

# has_sets NAME..: whether these sets were written. If not, it says what is left out.
has_sets() {
    local name
    for name; do
        if [[ ! -d $SETS/$name ]]; then
            echo "$language: the set $name was not written, so the tests that use it are left out"
            return 1
        fi
    done
}
