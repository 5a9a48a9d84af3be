#!/usr/bin/env bash
# Tiles as a Slurm job array, one shard a task. A shard that fails is queued again, twice at most.
#
# usage: sbatch --array=1-N [--cpus-per-task=C] tiles.sbatch DEM... -o DIR [OPTIONS]
#
# kerf must be on PATH, and the data and DIR on a file system that all the nodes share. To redo
# only some tasks, give the job's number of shards too: SHARDS=200 sbatch --array=17,42 ...
#SBATCH --job-name=kerf-tiles
#SBATCH --output=kerf-tiles-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --mem=1G
#SBATCH --requeue
set -uo pipefail

shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
kerf terrain tiles "$@" --shard "$shard" --threads "${SLURM_CPUS_PER_TASK:-1}"
status=$?

# Status 2 is a wrong command line, which would only fail again.
if ((status != 0 && status != 2 && ${SLURM_RESTART_COUNT:-0} < 2)); then
    echo "shard $shard failed with status $status; queueing it again"
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
