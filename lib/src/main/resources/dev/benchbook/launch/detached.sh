#!/bin/sh
# Arguments: a detached worker's folder, and the command that starts a worker. A task of a Slurm array has its number added.
folder=$1
[ -e "$folder/order.json" ] || folder=$folder/$SLURM_ARRAY_TASK_ID
shift
exec "$@" detached "$folder" </dev/null >>"$folder/events" 2>&1
