"""File systems on which `flock` fails, as on many clusters."""

import errno

import pytest

import planner
from tests.support import EASY, cli

FAILING = """
import fcntl, os

def flock(*_):
    raise OSError({0}, os.strerror({0}))

fcntl.flock = flock
"""


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.EIO])
@pytest.mark.parametrize("is_from_a_laptop", [False, True])
def test_a_command_goes_on_with_one_remark(tmp_path, code, is_from_a_laptop):
    (tmp_path / "sitecustomize.py").write_text(FAILING.format(code))
    if is_from_a_laptop:
        planner.prove(EASY, tmp_path / "out")
    for _ in range(2):
        run = cli("prove", EASY, "--out", tmp_path / "out", env={"PYTHONPATH": str(tmp_path)})
        (remark,) = run.stderr.splitlines()
        assert (run.returncode, "cannot be locked" in remark) == (0, True)
    assert planner.verify(tmp_path / "out")
