#!/bin/sh
# Arguments: a detached worker's directory, and the worker's argv. A Slurm array task uses the subdirectory of its task ID.
folder=$1
[ -e "$folder/order.json" ] || folder=$folder/$SLURM_ARRAY_TASK_ID
shift
exec "$@" detached "$folder" </dev/null >>"$folder/events" 2>&1
