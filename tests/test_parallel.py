import builtins
import io
import os
import sys

import pytest

from aspectly import Analyzer

V2, V1 = "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_{}_us"


@pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")
@pytest.mark.parametrize(
    ("files", "threads"),
    [
        ({V2: "250000 100000\n"}, 3),
        ({V2: "10000 100000\n"}, 1),
        ({V2: "max 100000\n"}, 8),
        ({V1.format("quota"): "200000\n", V1.format("period"): "100000\n"}, 2),
        ({V1.format("quota"): "-1\n", V1.format("period"): "100000\n"}, 8),
    ],
)
def test_default_threads_follow_the_cpu_quota_and_affinity(files, threads, monkeypatch):
    real_open, real_exists = open, os.path.exists
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)))
    monkeypatch.setattr(
        os.path, "exists", lambda x: x in files if "/cgroup/" in str(x) else real_exists(x)
    )
    monkeypatch.setattr(
        builtins,
        "open",
        lambda x, *a, **k: io.StringIO(files[x]) if x in files else real_open(x, *a, **k),
    )
    assert Analyzer().threads == threads
