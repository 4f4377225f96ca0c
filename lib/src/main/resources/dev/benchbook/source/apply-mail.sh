#!/bin/sh
# Decodes a mail, or a mailbox, and applies each patch in it. The argument is the file.
set -e
parts=$(mktemp -d "$1.XXXXXX")
git mailsplit -b "-o$parts" "$1" >/dev/null
for mail in "$parts"/*; do
  git mailinfo "$parts/message" "$parts/patch" <"$mail" >/dev/null
  if grep -q '^diff \|^@@ -' "$parts/patch"; then
    git apply --verbose --whitespace=nowarn "$parts/patch"
    applied=yes
  fi
done
[ "${applied-}" ] || { echo "error: the mail holds no patch"; exit 1; }
