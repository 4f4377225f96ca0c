#!/usr/bin/env bash
# Feeds a script or a dump to psql. Arguments: the format, the file, pg_restore, the text of dump.awk, and psql's argv.
set -o pipefail
format=$1 file=$2 restore=$3 filter=$4
shift 4
case $format in
  SCRIPT) cat ;;
  ARCHIVE) "$restore" --file=- -- "$file" ;;
  *) gzip -dcf <"$file" ;;
esac | awk "$filter" | "$@"
