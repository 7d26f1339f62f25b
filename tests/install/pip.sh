#!/usr/bin/env bash
# Installs sgc with pip from a git URL, with no package index.
# shellcheck source=tests/install/installed.sh
source "$(dirname "$0")/installed.sh"

quietly /usr/bin/python3 -m venv --system-site-packages venv # For Debian's numpy.
quietly venv/bin/pip install --no-index --no-cache-dir "git+file://$PWD/repository"
rm -rf repository
use_installation "$PWD/venv" venv/bin/python
quietly venv/bin/pip uninstall --yes sgc
[[ ! -e venv/bin/sgc ]] || fail "uninstalling left the program behind"
