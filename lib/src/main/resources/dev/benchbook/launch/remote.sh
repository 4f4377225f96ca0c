#!/bin/sh
# Runs on the remote machine, read from standard input. Arguments: the worker's version, "inputs:" with the hashes of the
# experiment's files between colons, and the JVM's options.
# The script is one brace group, so that the shell reads all of it before any other input is sent.
{
  version=$1
  inputs=$(echo "${2#inputs:}" | tr : ' ')
  shift 2
  if [ "$(id -u)" = 0 ]; then
    home=${BENCHBOOK_HOME:-/var/lib/benchbook}
  else
    home=${BENCHBOOK_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/benchbook}
  fi
  found=
  for jdk in "${JAVA_HOME-}" "$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")" "$home/tools/jdk/lib/jvm" \
    /usr/lib/jvm/* "$HOME"/.sdkman/candidates/java/*; do
    if [ -x "$jdk/bin/jar" ] && grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$jdk/release"; then
      found=$jdk
      break
    fi
  done
  if [ -z "$found" ]; then
    printf '\nbenchbook-no-jdk\n'
    exit 1
  fi
  worker=$home/workers/$version
  if [ ! -d "$worker" ]; then
    mkdir -p "$home/workers" && draft=$(mktemp -d "$worker.XXXXXX") && cd "$draft" || exit
    trap 'rm -rf "$draft"' EXIT HUP TERM PIPE
    printf '\nbenchbook-send\n'
    # "whole" is the archive's last entry, so it exists only if the transfer completed.
    "$found/bin/jar" x && [ -e whole ] && mv -T "$draft" "$worker"
    exit
  fi
  missing=
  for hash in $inputs; do
    [ -d "$home/inputs/$hash" ] && touch "$home/inputs/$hash" || missing="$missing $hash"
  done
  if [ -n "$missing" ]; then
    mkdir -p "$home" && umask 077 && mkdir -p "$home/inputs" || exit
    find "$home/inputs" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} +
    draft=$(mktemp -d "$home/inputs/draft.XXXXXX") && cd "$draft" || exit
    trap 'rm -rf "$draft"' EXIT HUP TERM PIPE
    printf '\nbenchbook-missing%s\n' "$missing"
    "$found/bin/jar" x && rm whole && mv ./* ..
    exit
  fi
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  printf '\nbenchbook-ready\n'
  LC_ALL=C.UTF-8 exec "$found/bin/java" -cp "$worker/classes:$worker/*" "$@"
}
