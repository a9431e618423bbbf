import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@pytest.fixture(scope="session")
def serving():
    """Start a real server on a free port. Yields a client and the process."""

    @contextmanager
    def serve(*options, env=None):
        command = [sys.executable, "-m", "aspectly", "serve", "--port", "0", *map(str, options)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
            try:
                address = process.stderr.readline().split()[-1]
                with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                    yield client, process
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="session")
def client(serving):
    with serving() as (client, _):
        yield client
