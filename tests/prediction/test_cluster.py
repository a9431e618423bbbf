import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from benchmarks.local_cluster import ENVIRONMENT, busy_workers, two_nodes


def start(*arguments, env=None):
    command = [sys.executable, "-m", "aspectly", "analyze", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, env=env)


@pytest.fixture
def table(cli, write, tmp_path):
    lines = (f"The lid is flimsy after {n} days, but the price was great." for n in range(1400))
    path = write("a.txt", "\n".join(lines))
    cli("analyze", path, "-o", tmp_path / "alone")
    return path


def test_two_nodes_write_the_same_results_though_a_worker_is_killed(table, contents, tmp_path):
    with two_nodes() as (address, cluster):
        options = ("-o", tmp_path / "ray", "--ray-address", address)
        with start(table, *options, env=os.environ | ENVIRONMENT) as run:
            log = tmp_path / "ray/.unfinished.jsonl"
            while not (log.exists() and log.stat().st_size > 80_000 and busy_workers(cluster)):
                assert run.poll() is None
                time.sleep(0.05)
            busy_workers(cluster)[-1].kill()
    assert run.returncode == 0
    alone, spread = contents(tmp_path / "alone"), contents(tmp_path / "ray")
    assert json.loads(spread.pop("run.json"))["ray_workers"] == 2
    assert spread.items() <= alone.items()


def test_a_local_ray_listens_only_on_loopback(shop, shop_run, contents, tmp_path):
    addresses = set()
    with start(shop, "-o", tmp_path, "--ray", "--by", "brand") as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(run.pid).children(recursive=True):
                    addresses |= {
                        x.laddr.ip for x in child.net_connections() if x.status == "LISTEN"
                    }
            time.sleep(0.5)
    assert contents(tmp_path)["opinions.csv"] == contents(shop_run)["opinions.csv"]
    assert addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
