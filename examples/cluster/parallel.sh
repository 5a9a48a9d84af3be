#!/usr/bin/env bash
# Tiles in shards under GNU parallel, trying each shard up to three times.
#
# usage: parallel.sh SHARDS DEM... -o DIR [OPTIONS of kerf terrain tiles]
#
# It runs one shard a core. For more machines, which must see the data and DIR at the same paths:
#   PARALLEL='--sshloginfile hosts.txt --workdir .' parallel.sh 200 world/*.tif -o tiles
# After an interruption, run it again: finished tiles are kept.
set -euo pipefail
shards=${1:?usage: parallel.sh SHARDS DEM... -o DIR [OPTIONS]}
shift

seq -f "%.0f/$shards" "$shards" |
    parallel --quote --retries 3 kerf terrain tiles "$@" --threads 1 --shard {}
