import importlib
import os
import subprocess
import sys

import pytest

from tasks.store.live_code import Unknowable, live_digest

NOTEBOOK = """
import dataclasses, functools, re
import numpy as np, pandas as pd
from scipy.special import ndtri
from sklearn.feature_selection import SelectKBest, chi2
from fsalgos.selectors.table import ratio

POWER, WEIGHTS, OPTIONS, STOP = 2, np.array([1.0, 2.0]), {"a": [3]}, {"x", "y", "z"}
FRAME, PATTERN, THEIRS = pd.DataFrame({"w": [4.0]}), re.compile("p"), SelectKBest(chi2, k=5)
UNUSED = 6

def helper(x, shift=7):
    return helper(x - 8) if x > 99 else x

def scaled(by):
    return lambda x: by * x

@dataclasses.dataclass
class Prior:
    strength: float = 9.0
    @property
    def half(self):
        return self.strength / 10

closure, bound, prior = scaled(11), functools.partial(helper, shift=12), Prior(13.0)

def mine(t):
    from math import log
    parts = [POWER * x for x in WEIGHTS], OPTIONS, STOP, FRAME, PATTERN, THEIRS, ndtri, ratio
    return np.log(helper(14)), closure, bound, prior.half, parts
"""


def digest_of(source, file="<cell 1>"):
    namespace = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), namespace)
    return live_digest(namespace["mine"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 2,", "= 2.0,"),
        ("2.0]", "2.5]"),
        ('"z"', '"w"'),
        ('"p"', '"q"'),
        ("np.log", "np.exp"),
        ("import ndtri", "import ndtr as ndtri"),
        ("(chi2,", "(lambda X, y: y,"),
        *((part, part.replace(str(n), "77")) for n, part in enumerate(
            ["[3]", "[4.0]", "k=5", "", "=7", "- 8", "9.0", "/ 10", "(11)", "=12", "13.0", "(14)"], 3
        ) if part),
    ],
)  # fmt: skip
def test_all_that_it_reads_counts(old, new):
    assert old in NOTEBOOK
    assert digest_of(NOTEBOOK.replace(old, new)) != digest_of(NOTEBOOK)


def test_nothing_else_counts(tmp_path):
    moved = "# a note\n" + NOTEBOOK.replace("UNUSED = 6", "UNUSED = 0") + "def other(t): pass"
    assert digest_of(moved, "<cell 2>") == digest_of(NOTEBOOK)
    script = NOTEBOOK + "from tasks.store.live_code import live_digest\nprint(live_digest(mine))"
    env = os.environ | {"PYTHONHASHSEED": "1"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True).strip() == digest_of(
        NOTEBOOK
    )


@pytest.mark.parametrize(
    "definition",
    [
        "class P(NamedTuple):\n    power: int = 1",
        "class P(NamedTuple):\n    power: 'Missing' = 1",
        "type P = Literal[1]",
        "type Q = Missing\nP = Q, 1",
        "P = TypeVar('P'), 1",
    ],
)
def test_typed_code_can_be_cached(definition):
    source = f"from typing import *\n{definition}\ndef mine(t): return P"
    assert digest_of(source) == digest_of(source) != digest_of(source.replace("1", "2"))


def test_a_helper_module_counts_as_it_was_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    source = "import live_helper\ndef mine(t): return live_helper.f()"
    (tmp_path / "live_helper.py").write_text("def f(): return 1")
    before = digest_of(source)
    (tmp_path / "live_helper.py").write_text("def f(): return 22")
    assert digest_of(source) == before  # the old code still runs, so its results must keep the old key
    importlib.reload(sys.modules["live_helper"])
    assert digest_of(source) != before
    del sys.modules["live_helper"]


@pytest.mark.parametrize(
    "source",
    [
        "def mine(t): return open('weights.txt')",
        "import numpy as np\ndef mine(t): return np.loadtxt('weights.txt')",
        "from pandas import read_csv as table\ndef mine(t): return table('weights.csv')",
        "import os\ndef mine(t): return os.environ['POWER']",
        "from os import environ\ndef mine(t): return environ['POWER']",
        "from time import time\ndef mine(t): return time()",
        "from pathlib import Path\nP = Path('w')\ndef mine(t): return P.stat()",
        "def mine(t): return globals()['POWER']",
        "def mine(t):\n    import some_helper",
        "import numpy as np\ndef mine(t): return np.random.rand(3)",
        "import functools\n@functools.cache\ndef f(): return 1\ndef mine(t): return f()",
        "G = (x for x in [1])\ndef mine(t): return next(G)",
    ],
)
def test_what_cannot_be_known_is_said(source):
    with pytest.raises(Unknowable):
        digest_of(source)
