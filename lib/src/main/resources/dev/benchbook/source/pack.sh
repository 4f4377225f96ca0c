#!/usr/bin/env bash
# Packs one commit's objects. Arguments: the repository, the commit, and the file to write.
set -eo pipefail
trap 'rm -f "$3.$$"' EXIT
git -C "$1" rev-list --objects --no-walk "$2" | git -C "$1" pack-objects --quiet --stdout >"$3.$$"
mv "$3.$$" "$3"
