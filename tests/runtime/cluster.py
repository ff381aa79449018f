"""Runs a Ray cluster on loopback until standard input closes. Lines of input add and kill nodes."""

import json
import os
import sys
from unittest import mock

from ray.cluster_utils import Cluster

NODE = {"num_gpus": 0, "resources": {"TPU": 0}, "object_store_memory": 100 << 20}
# Notices a dead node in a few seconds, in place of half a minute.
HEALTH = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 1000,
    "health_check_failure_threshold": 3,
}

cluster = Cluster(
    True, head_node_args=NODE | {"num_cpus": 0, "include_dashboard": False, "_system_config": HEALTH}
)
nodes = {}
print(cluster.address, flush=True)
for order, name, variables in map(json.loads, sys.stdin):
    if order == "add":
        with mock.patch.dict(os.environ, variables):
            nodes[name] = cluster.add_node(num_cpus=1, node_name=name, **NODE)
    else:
        cluster.remove_node(nodes.pop(name), allow_graceful=False)
    print(flush=True)
cluster.shutdown()
