"""A real Ray cluster of two nodes of one core, both on loopback."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen

import psutil

ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # As in aspectly's own local Ray: this stops its requests to the clouds' metadata services.
    "http_proxy": "http://",
    "no_proxy": "localhost,127.0.0.1",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


def busy_workers(cluster: psutil.Process) -> list[psutil.Process]:
    """The processes that hold a model."""
    found = []
    for process in cluster.children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * ("MapWorker" in " ".join(process.cmdline()))
    return found


@contextmanager
def two_nodes() -> Iterator[tuple[str, psutil.Process]]:
    """Yield the cluster's address, and the process that its nodes run under."""
    environment = os.environ | ENVIRONMENT
    with Popen([sys.executable, __file__], stdin=PIPE, stdout=PIPE, env=environment) as owner:
        assert owner.stdout
        address = next(line for line in owner.stdout if line.startswith(b"address")).split()[1]
        yield address.decode(), psutil.Process(owner.pid)


def _serve() -> None:
    """In a process of its own, since Ray reads its environment as it is imported."""
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "object_store_memory": 200_000_000}
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    cluster.add_node(**node)
    print("address", cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()


if __name__ == "__main__":
    _serve()
