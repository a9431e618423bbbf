from pathlib import Path

import pytest

from aspectly.disk.staging import staged
from aspectly.errors import InputError

NAMES = ("a.csv", "b.csv", "run.json")


def write_run(folder, version):
    with staged(folder, NAMES) as stage:
        for name in NAMES:
            (stage / name).write_text(f'{{"format_version": {version}}}')


def test_a_locked_file_leaves_the_whole_earlier_run(tmp_path, monkeypatch):
    write_run(tmp_path, 1)
    replace = Path.replace

    def replace_unless_locked(source, target):
        if tmp_path / "b.csv" in (source, target):
            raise PermissionError(13, "It is open in another program")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    with pytest.raises(InputError, match="open in another program"):
        write_run(tmp_path, 2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"format_version": 1}'] * 3
