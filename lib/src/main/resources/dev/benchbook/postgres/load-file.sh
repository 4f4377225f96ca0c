#!/usr/bin/env bash
# Feeds a script or a dump through a filter. Arguments: the format, the file, the server's programs, the filter in awk, and the reader's argv.
set -o pipefail
format=$1 file=$2 programs=$3 filter=$4
shift 4
restricts=$(grep -c unrestrict "$programs/psql")
case $format in
  SCRIPT) cat ;;
  ARCHIVE) "$programs/pg_restore" --create --file=- -- "$file" ;;
  *) gzip -dcf <"$file" ;;
esac | awk -v "restricts=$restricts" "$filter" | "$@"
