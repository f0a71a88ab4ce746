"""Runs a command with no Ray cluster, then on two nodes, and prints how each run ended.

A new head node asks cloud metadata addresses where it is, whatever its settings. So this runs only
in a network namespace that has nothing but loopback.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def run(command):
    ended = subprocess.run(command, capture_output=True, text=True)
    return ended.returncode, ended.stderr


def main(command):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    alone = run(command)

    from ray.cluster_utils import Cluster

    cluster = Cluster()
    for node in ("head", "second"):
        os.environ["CLUSTER_NODE"] = node
        cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
    del os.environ["CLUSTER_NODE"]
    print(json.dumps([alone, run(command)]), flush=True)
    os._exit(0)  # The namespace's other processes end with this one.


if __name__ == "__main__":
    main(sys.argv[1:])
