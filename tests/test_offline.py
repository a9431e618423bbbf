"""Each interface runs in a network namespace of its own, traced, with an empty home folder."""

import os
import re
import shutil
import subprocess
import sys
from ipaddress import ip_address
from pathlib import Path

import pytest

import aspectly

EXAMPLE = Path(__file__).parents[1] / "examples/reviews.csv"
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]
TRACED = ["strace", "-fqq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o"]
SERVE = """
import subprocess, sys, httpx
command = [sys.executable, "-m", "aspectly", "serve", "--port", "0"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    address = server.stderr.readline().split()[-1]
    answer = httpx.post(address + "/v1/analyze", json={"texts": ["Good tea"]}, timeout=60)
    server.terminate()
answer.raise_for_status()
"""
# ONNX Runtime's first upload comes 9 seconds after its import.
LIBRARY = """
import time, aspectly, pandas
aspectly.analyze_frame(pandas.DataFrame({"review": ["The tea was good", "Le thé est très bon"]}))
aspectly.Analyzer().explain("Good tea")
time.sleep(11)
"""


@pytest.fixture
def run(tmp_path):
    """Run Python. Returns the files left in its home folder, and its calls to other hosts."""
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    watched = [*ISOLATED, *TRACED, trace]
    if not shutil.which("unshare") or subprocess.run([*watched, "true"]).returncode:
        pytest.skip("It needs unshare, ip and strace, and the right to use them.")
    # Nothing is inherited: this process has telemetry off, as has any that runs in CI.
    source = Path(aspectly.__file__).parents[1]
    environment = {"HOME": home, "PATH": os.environ["PATH"], "PYTHONPATH": source}

    def run_python(*arguments):
        command = [*watched, sys.executable, *arguments]
        subprocess.run(command, env=environment, cwd=tmp_path, check=True)
        return list(home.rglob("*")), list(filter(leaves, trace.read_text().splitlines()))

    return run_python


def leaves(call):
    """Whether a system call asks a name server, or addresses another machine."""
    hosts = re.findall(r'(?:inet_addr\(|AF_INET6, )"(?:::ffff:)?([^"]+)"', call)
    return "htons(53)" in call or not all(ip_address(host).is_loopback for host in hosts)


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param(("-m", "aspectly", "text", "Great coffee."), id="text"),
        pytest.param(("-m", "aspectly", "analyze", EXAMPLE, "-o", "out"), id="analyze"),
        pytest.param(("-m", "aspectly", "analyze", EXAMPLE, "-o", "out", "--ray"), id="ray"),
        pytest.param(("-c", SERVE), id="serve"),
        pytest.param(("-c", LIBRARY), id="library"),
        pytest.param(("-c", "import aspectly, onnxruntime"), id="onnxruntime-later"),
    ],
)
def test_a_run_leaves_the_home_folder_empty_and_calls_no_host(run, arguments):
    assert run(*arguments) == ([], [])
