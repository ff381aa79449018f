"""The samples in configs/cluster."""

import os
import re
import subprocess

import pytest
import yaml

from tests.support import ROOT

CONFIGS = ROOT / "configs" / "cluster"
SBATCH = CONFIGS / "slurm.sbatch"
# Slurm, Ray and gridmill as shell functions that record how they are called.
RECORDERS = """
srun() { echo "srun $*" >>calls; }
ray() { wait; }
squeue() { echo "$LEFT"; }
scontrol() { echo "scontrol $*" >>calls; }
gridmill() { wait; echo "gridmill $*" >>calls; return "$STATUS"; }
python() { echo token; }
source "$0"
"""


def test_kuberay_supplies_a_token_for_the_images_ray():
    cluster = yaml.safe_load((CONFIGS / "kuberay.yaml").read_text())["spec"]["rayClusterSpec"]
    dockerfile = (CONFIGS / "Dockerfile").read_text()
    assert cluster["authOptions"] == {"mode": "token"}
    assert f"ARG RAY_VERSION={cluster['rayVersion']}\n" in dockerfile
    assert '"ray[default]==$RAY_VERSION"' in dockerfile


def batch_calls(folder, left="1:00:00", status=0, **variables):
    variables |= {"LEFT": left, "STATUS": str(status), "SLURMD_NODENAME": "first", "SLURM_JOB_ID": "7"}
    variables |= {"SLURM_CPUS_PER_TASK": "4", "SLURM_JOB_NUM_NODES": "2", "PATH": os.environ["PATH"]}
    done = subprocess.run(["bash", "-c", RECORDERS, SBATCH, "count"], cwd=folder, env=variables)
    assert done.returncode == status
    return (folder / "calls").read_text()


@pytest.mark.parametrize(
    ("left", "limit"),
    [("0:50", "40"), ("08:09", "392"), ("3:59:00", "14040"), ("2-08:00:00", "201300"), ("UNLIMITED", None)],
)
def test_the_time_limit_follows_the_allocation(left, limit, tmp_path):
    assert (
        re.search(r"gridmill count \S+ \S+(?: --time-limit (\d+))?\n", batch_calls(tmp_path, left))[1]
        == limit
    )


@pytest.mark.parametrize("memory", [{"SLURM_MEM_PER_CPU": "2048"}, {"SLURM_MEM_PER_NODE": "8192"}])
def test_ray_keeps_to_the_allocations_memory_on_every_node(memory, tmp_path):
    assert batch_calls(tmp_path, **memory).count(f"--object-store-memory={1 << 30} --memory={7 << 30}") == 2


@pytest.mark.parametrize("status", [0, 1, 143])
def test_only_an_unfinished_job_queues_again_and_it_keeps_its_log(status, tmp_path):
    assert ("scontrol requeue 7" in batch_calls(tmp_path, status=status)) == (status == 143)
    assert "\n#SBATCH --open-mode=append\n" in SBATCH.read_text()
