import os
import signal
import subprocess
import sys
import tempfile
import time

import httpx
import pytest

from aspectly.disk.temporary import clear_abandoned_folders, temporary_folder

SECRET = b"The gearbox is terrible.\n"


def holds_text(folder):
    return any(path.is_file() and SECRET in path.read_bytes() for path in folder.rglob("*"))


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.parametrize("command", [("analyze", "-", "-o", "out"), ("serve", "--port", "0")])
def test_no_text_outlives_a_stop(temporary, tmp_path, command, stop):
    with subprocess.Popen(
        [sys.executable, "-m", "aspectly", *command],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary), "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        if "serve" in command:
            address = process.stderr.readline().split()[-1].decode()
            httpx.post(
                f"{address}/v1/uploads?name=a.txt", content=SECRET, trust_env=False, timeout=60
            )
        else:
            process.stdin.write(SECRET * 100_000)
            process.stdin.flush()
        while not holds_text(temporary):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop)
        process.wait(30)
    if stop == signal.SIGKILL:
        assert holds_text(temporary)
        with temporary_folder():
            pass
    assert not list(temporary.glob("aspectly-*"))


def test_a_folder_that_is_in_use_or_not_ours_is_spared(temporary):
    (other := temporary / "aspectly-notes/files").mkdir(parents=True)
    with temporary_folder() as folder:
        clear_abandoned_folders()
        assert folder.is_dir()
    assert other.is_dir()
