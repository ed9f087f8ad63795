# shellcheck shell=bash
# Puts the real servers, and the converter of OpenAPI 2.0 documents, on the PATH. Source it after
# tests/support.sh.

# shellcheck disable=SC2154 # support.sh sets $target
conda_servers=$target/tools/upstream-servers
if [[ ! -x $conda_servers/bin/gitea || ! -x $conda_servers/bin/meilisearch ]]; then
    command -v micromamba >/dev/null || fail "this needs micromamba, to install Gitea and Meilisearch"
    micromamba create --yes --quiet --prefix "$conda_servers" --channel conda-forge \
        gitea=1.25.5 meilisearch=1.5.1
fi
PATH=$PATH:$conda_servers/bin
debian_install etcd etcd-server
debian_install prometheus-alertmanager prometheus-alertmanager
# Debian's Alertmanager reads its templates from this folder and no other.
templates=/usr/share/prometheus/alertmanager
if [[ ! -f $templates/default.tmpl ]]; then
    install -D --mode 644 --target-directory "$templates" \
        "$target/tools/prometheus-alertmanager$templates"/*.tmpl ||
        fail "install Debian's prometheus-alertmanager, or run this once as root"
fi
npm_install tests/upstreams
