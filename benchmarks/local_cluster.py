"""A real Ray cluster of two nodes, both on loopback."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory

import psutil

ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


def _stop(node: psutil.Process) -> None:
    for process in [*node.children(recursive=True), node]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def busy_workers(nodes: list[psutil.Process]) -> list[psutil.Process]:
    """The processes that hold a model."""
    found = []
    for process in (child for node in nodes for child in node.children(recursive=True)):
        with suppress(psutil.Error):
            found += [process] * ("MapWorker" in " ".join(process.cmdline()))
    return found


@contextmanager
def two_nodes() -> Iterator[tuple[str, list[psutil.Process]]]:
    """Yield the cluster's address and its nodes, each of one core."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, nodes = f"127.0.0.1:{port}", []
    start = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", "--num-cpus=1"]
    start += ["--object-store-memory=200000000", "--min-worker-port=0", "--max-worker-port=0"]
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True))
        head = ["--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={scratch}"]
        for options in (head, [f"--address={address}"]):
            environment = os.environ | ENVIRONMENT | {"PYTHONUNBUFFERED": "1"}
            node = subprocess.Popen([*start, *options], env=environment, stdout=subprocess.PIPE)
            nodes.append(psutil.Process(stack.enter_context(node).pid))
            stack.callback(_stop, nodes[-1])
            if not any(b"Ray runtime started" in line for line in node.stdout or ()):
                raise RuntimeError("A Ray node did not start.")
        time.sleep(1)
        yield address, nodes
