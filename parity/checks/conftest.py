import os

import pytest

from parity.checks.splits import SEEDS, thesis_split
from parity.datasets import LOADERS

QUICK_TRIALS = 10


@pytest.fixture(params=[(n, s) for n in LOADERS for s in SEEDS], ids=lambda p: f"{p[0]}-{p[1]}")
def split(request):
    """Each of the thesis's data sets, under each seed."""
    return thesis_split(*request.param)


def pytest_generate_tests(metafunc):
    if "trial_seed" in metafunc.fixturenames:
        first = int(os.environ.get("PARITY_FIRST_TRIAL", 0))
        count = int(os.environ.get("PARITY_TRIALS", QUICK_TRIALS))
        metafunc.parametrize("trial_seed", range(first, first + count))
