#!/bin/sh
# Makes the working directory a shallow clone of one commit. Arguments: its pack, and its ID.
set -e
export GIT_CONFIG_NOSYSTEM=1
git init --quiet --template= --object-format="$([ ${#2} = 40 ] && echo sha1 || echo sha256)"
git index-pack --stdin <"$1"
echo "$2" >.git/shallow
git checkout --quiet --detach "$2"
