#!/bin/sh
# Gives a server's copy the extension files that a build has put anywhere in its prefix, and lists what is new in the
# copy, whichever way it got there. Arguments: the copy's root, and the prefix.
set -e
config=$1/.path/pg_config
find "$2" -name '*.so' -exec grep -q Pg_magic_func {} \; -exec cp --remove-destination -t "$("$config" --pkglibdir)" {} +
find "$2" \( -name '*.control' -o -name '*--*.sql' \) -exec cp --remove-destination -t "$("$config" --sharedir)/extension" {} +
find "$1" -type f -cnewer "$1/.ready"
