import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora. Their terms forbid copying them here."""
    folder = os.environ.get("FSALGOS_CORPORA")
    if not folder:
        pytest.skip("FSALGOS_CORPORA is not set")
    return Path(folder)
