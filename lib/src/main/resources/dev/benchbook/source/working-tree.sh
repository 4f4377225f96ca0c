#!/usr/bin/env bash
# Commits a working tree without writing to its repository, and prints the commit.
# Arguments: the repository, its HEAD, a scratch directory, and the directory for the commit's pack.
set -eo pipefail
cd "$(git -C "$1" rev-parse --show-toplevel)"
# shellcheck disable=SC2016 # git expands it
git submodule --quiet foreach --recursive 'git diff --quiet HEAD ||
  { echo "The submodule $displaypath has changes that are not committed, and would be built without them. Commit them there."; exit 1; }'
mkdir "$3/objects"
cp -p "$(git rev-parse --git-path index)" "$3/index"
GIT_ALTERNATE_OBJECT_DIRECTORIES=$(realpath "$(git rev-parse --git-path objects)")
export GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_OBJECT_DIRECTORY=$3/objects GIT_INDEX_FILE=$3/index
# git would pass over the changes to files with these marks. Those that a sparse checkout lacks keep theirs.
git ls-files -v -z | sed -zn 's/^[a-zS] //p' | while IFS= read -r -d '' file; do
  if [ -e "$file" ]; then
    git -c core.splitIndex=false update-index --no-assume-unchanged -- "$file"
    git -c core.splitIndex=false update-index --no-skip-worktree -- "$file"
  fi
done
git -c core.splitIndex=false add --update
# A new binary file is most likely left from a build, and make would take it for up to date.
git ls-files --others --exclude-standard --eol -z | sed -z '/^i\/ *w\/-text/d; /\/$/d; s/^[^\t]*\t//' |
  git -c core.splitIndex=false update-index --add -z --stdin
tree=$(git write-tree)
if [ "$tree" = "$(git rev-parse "$2^{tree}")" ]; then
  echo "$2"
  exit
fi
commit=$(printf 'tree %s\nauthor Benchbook <> 0 +0000\ncommitter Benchbook <> 0 +0000\n\nChanges to %s\n' "$tree" "$2" |
  git hash-object -t commit -w --stdin)
git rev-list --objects --no-walk "$commit" | git pack-objects --quiet --stdout >"$4/$commit.$$"
mv "$4/$commit.$$" "$4/$commit.pack"
echo "$commit"
