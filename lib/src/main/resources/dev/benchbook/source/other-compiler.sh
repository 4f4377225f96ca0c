#!/usr/bin/env bash
# Stands in for the compiler that a server was built with, which PGXS asks for, on a machine that has another.
# That may not know the same warnings.
arguments=()
for argument; do
  case $argument in
    -W[alp],*) arguments+=("$argument") ;;
    -W*) ;;
    *) arguments+=("$argument") ;;
  esac
done
exec "${BENCHBOOK_CC:-cc}" "${arguments[@]}"
