#!/bin/bash
# One gridmill job on a Ray cluster that lasts as long as the allocation. If time runs out, it queues again.
#   sbatch configs/cluster/slurm.sbatch generate sudoku -n 1000000000 -o /shared/puzzles
# Submit it from a Python environment that has gridmill, and is on a file system that the nodes share.
# Flags before the script's name, such as --time=30 or --nodes=2, replace the defaults below.
# Do not pass --overwrite: the job would start afresh each time that it is queued again.
#SBATCH --job-name=gridmill
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --mem-per-cpu=2G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

# Ray would size itself by the whole machine. Its object store only holds the input of the tasks in flight.
mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_PER_TASK))}
start=(ray start --block --num-cpus="$SLURM_CPUS_PER_TASK")
if ((mebibytes > 0)); then  # --mem=0 asks for the whole machine
    start+=(--object-store-memory=$(((mebibytes << 20) / 8)) --memory=$(((mebibytes << 20) * 7 / 8)))
fi

export RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S=0  # or Ray holds the nodes for 30 s after the job
export RAY_USAGE_STATS_ENABLED=0 RAY_AUTH_MODE=token
RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
export RAY_AUTH_TOKEN
head=$SLURMD_NODENAME  # the batch script runs on the first node
port=$((20000 + SLURM_JOB_ID % 10000))
address=$(hostname):$port  # Slurm's name for a node need not be its host name
on_nodes=(srun --overlap --cpus-per-task="$SLURM_CPUS_PER_TASK")

"${on_nodes[@]}" --nodes=1 --ntasks=1 --nodelist="$head" "${start[@]}" --head --port="$port" \
    --include-dashboard=false &
until ray health-check --address="$address" &>/dev/null; do
    kill -0 $! || exit 1
    sleep 2
done
if ((SLURM_JOB_NUM_NODES > 1)); then  # the other nodes may join after the job has begun
    others=$((SLURM_JOB_NUM_NODES - 1))
    "${on_nodes[@]}" --nodes="$others" --ntasks="$others" --exclude="$head" "${start[@]}" --address="$address" &
fi

# Stop before Slurm does, with a fifth of the time to spare, or five minutes if that is less.
left=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%L)  # [[days-]hours:]minutes:seconds
limit=()
if [[ $left =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
    read -r days hours minutes seconds <<<"0${BASH_REMATCH[3]} 0${BASH_REMATCH[4]} ${BASH_REMATCH[*]:5}"
    seconds=$((((10#$days * 24 + 10#$hours) * 60 + 10#$minutes) * 60 + 10#$seconds))
    limit=(--time-limit $((seconds - (seconds < 1500 ? seconds / 5 : 300))))
elif [[ $left != UNLIMITED ]]; then
    echo "cannot tell how much time is left: squeue says '$left'" >&2
    exit 1
fi

gridmill "$@" --address "$address" "${limit[@]}"
status=$?
if ((status == 143)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
