import os
import shutil
import subprocess
import sys

import pytest

from fsalgos import compiled

KERNELS = """
from fsalgos.compiled import kernel

@kernel
def double(x):
    return 2 * x

@kernel
def odd(x):
    return double(x) + 1

print(odd(20))
"""


@pytest.mark.parametrize("writable", [True, False])
def test_kernels_call_each_other_with_or_without_a_cache(tmp_path, writable):
    (tmp_path / "kernels.py").write_text(KERNELS)
    cache = tmp_path / "__pycache__"
    if not writable:
        cache.touch()  # no folder can be made under a file, even by root
    env = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(cache / "numba"))
    done = subprocess.run([sys.executable, tmp_path / "kernels.py"], env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("41\n", "")
    assert bool(list(tmp_path.rglob("*.nbi"))) == writable


def test_a_kernel_is_compiled_again_when_a_file_that_it_imports_changes(tmp_path):
    library = tmp_path / "fsalgos"
    library.mkdir()
    (library / "__init__.py").touch()
    shutil.copy(compiled.__file__, library)
    (library / "between.py").write_text("from fsalgos.factor import FACTOR\n")
    script = "from fsalgos.between import FACTOR" + KERNELS.replace("2 * x", "FACTOR * x")
    (tmp_path / "kernels.py").write_text(script)
    for factor in (2, 30):
        (library / "factor.py").write_text(f"FACTOR = {factor}\n")
        assert int(subprocess.check_output([sys.executable, tmp_path / "kernels.py"])) == factor * 20 + 1
