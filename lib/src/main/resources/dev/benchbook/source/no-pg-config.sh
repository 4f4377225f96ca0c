#!/bin/sh
# Stands in for the pg_config of a server whose copy still uses the original's directories.
echo "error: the experiment's server does not work from another directory, so an extension cannot be installed beside it. Use another build of it." >&2
exit 1
