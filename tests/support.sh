# shellcheck shell=bash
# What the scripts that drive real servers share. Source it: it enters the checkout's root, makes
# the folder $scratch, and on exit removes that and stops every process in $started.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
started=()

clean_up() {
    if ((${#started[@]})); then
        kill "${started[@]}" 2>/dev/null || true
        wait "${started[@]}" 2>/dev/null || true
    fi
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "error: $*" >&2
    exit 1
}

# wait_for COMMAND..: repeats the command until it succeeds, for a minute at most.
wait_for() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

# start_server COMMAND..: starts a server that logs its address, and sets $url and $log.
start_server() {
    log=$scratch/server-${#started[@]}.log
    : >"$log"
    "$@" 2>"$log" &
    started+=($!)
    wait_for has_logged_url $!
}

has_logged_url() {
    kill -0 "$1" 2>/dev/null || fail "the server stopped: $(cat "$log")"
    # shellcheck disable=SC2034 # for the caller
    url=$(grep -o -m1 'http://[0-9.:]*/mcp' "$log")
}

# npm_install DIR: installs what DIR's lock file names into $modules, and puts its programs, and
# Node 22 or later, on the PATH.
npm_install() {
    if ! node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null; then
        if [[ ! -x $target/tools/node/bin/node ]]; then
            command -v micromamba >/dev/null || fail "this needs Node 22, or micromamba to install it"
            micromamba create --yes --quiet --prefix "$target/tools/node" --channel conda-forge nodejs=22
        fi
        PATH=$target/tools/node/bin:$PATH
    fi

    modules=$target/tools/$(basename "$1")
    if ! cmp -s "$1/package-lock.json" "$modules/installed"; then
        mkdir -p "$modules"
        cp "$1/package.json" "$1/package-lock.json" "$modules"
        npm ci --prefix "$modules" --ignore-scripts --no-audit --no-fund --loglevel error
        cp "$1/package-lock.json" "$modules/installed"
    fi
    PATH=$modules/node_modules/.bin:$PATH
}

# debian_install PROGRAM PACKAGE: puts the program on the PATH. If it is not installed, Debian's package
# is unpacked under $target, which needs no root and starts no service.
debian_install() {
    local unpacked=$target/tools/$2
    PATH=$PATH:/usr/sbin:$unpacked/usr/sbin:$unpacked/usr/bin
    type -P "$1" >/dev/null && return
    command -v apt-get >/dev/null || fail "this needs $1, or apt-get to fetch it"
    local apt=(apt-get -qq -o "Dir::State::Lists=$scratch/apt/lists" -o "Dir::Cache=$scratch/apt/cache"
        -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$scratch"/apt/{lists/partial,cache} "$unpacked"
    (cd "$scratch/apt" && "${apt[@]}" update && "${apt[@]}" download "$2")
    dpkg-deb --extract "$scratch/apt/$2"_*.deb "$unpacked"
}

# pip_install NAME FILE: installs what the file names into $venv, and puts its programs on the PATH.
pip_install() {
    venv=$target/tools/$1-venv
    if ! cmp -s "$2" "$venv/installed"; then
        python3 -m venv --clear "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$2"
        cp "$2" "$venv/installed"
    fi
    PATH=$venv/bin:$PATH
}

# build NAME: builds a program of the workspace, and sets $server to its path. Naming a test as well
# selects the features that `cargo test` does, so that no dependency is compiled a second time.
build() {
    cargo build --locked --bin "$1" --test ops_server
    # shellcheck disable=SC2034 # for the caller
    server=$target/debug/$1
}
