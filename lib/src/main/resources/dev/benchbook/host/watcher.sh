#!/bin/sh
# Arguments: pipe, journal, role, purpose, and the command that replays a journal.
exec <"$1" || exit
journal=$2 role=$3 purpose=$4
shift 4
if [ "${role%% *}" = benchbook-lock ]; then
  # The rest of the role names a directory. A lock on it is released when its holder exits.
  exec 9<"${role#* }"
  flock --nonblock --conflict-exit-code 75 9 || exit
fi
# Ignore the signals that end a whole session or job, so that the watcher can still replay the journal.
trap '' HUP INT TERM
# shellcheck disable=SC2016
setsid --fork sh -c 'read -r _; shift; rm -f -- "$1.part"; [ ! -e "$1" ] || { journal=$1; shift; exec "$@" "$journal"; }' \
  "$role" "$purpose" "$journal" "$@" >/dev/null 2>&1
