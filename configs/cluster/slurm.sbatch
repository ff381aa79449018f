#!/bin/bash
# One gridmill job on a Ray cluster that lasts as long as the allocation. If time runs out, it queues again.
#   sbatch configs/cluster/slurm.sbatch generate sudoku -n 1000000000 -o /shared/puzzles
# Submit it from a Python environment that has gridmill, and is on a file system that the nodes share.
# Do not pass --overwrite: the job would start afresh each time that it is queued again.
#SBATCH --job-name=gridmill
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --time=04:00:00
#SBATCH --requeue
set -u

export RAY_USAGE_STATS_ENABLED=0 RAY_AUTH_MODE=token
RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
export RAY_AUTH_TOKEN
head=$SLURMD_NODENAME  # the batch script runs on the first node
port=$((20000 + SLURM_JOB_ID % 10000))
address=$(hostname):$port  # Slurm's name for a node need not be its host name
on_nodes=(srun --overlap --cpus-per-task="$SLURM_CPUS_PER_TASK")
start=(ray start --block --num-cpus="$SLURM_CPUS_PER_TASK")

"${on_nodes[@]}" --nodes=1 --ntasks=1 --nodelist="$head" "${start[@]}" --head --port="$port" &
until ray health-check --address="$address" 2>/dev/null; do
    kill -0 $! || exit 1
    sleep 2
done
if ((SLURM_JOB_NUM_NODES > 1)); then  # the other nodes may join after the job has begun
    others=$((SLURM_JOB_NUM_NODES - 1))
    "${on_nodes[@]}" --nodes="$others" --ntasks="$others" --exclude="$head" "${start[@]}" --address="$address" &
fi

gridmill "$@" --address "$address" --time-limit 3h55m
status=$?
if ((status == 143)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
