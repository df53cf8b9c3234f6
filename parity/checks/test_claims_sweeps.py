"""The stored sweeps are still what the code gives: a sample of each is computed again."""

import pytest

from parity.audit.thesis.repeats import CONCLUSIONS, repeat_study
from parity.audit.thesis.sweeps import (
    SEEDS,
    STORED_REPEATS,
    stored_repeats,
    stored_sweep,
    sweep,
    swept_recipes,
)

SAMPLED_SEEDS = (SEEDS[0], SEEDS[-1])


def stale(name, what):
    return (
        f"fixtures/sweeps/{name}.json is stale at {what}; "
        f"run python -m parity.audit.thesis.sweeps fixtures/sweeps {name}"
    )


@pytest.mark.parametrize("recipe", swept_recipes())
def test_sweep_over_seeds(recipe):
    stored, fresh = stored_sweep(recipe), sweep(recipe, SAMPLED_SEEDS)
    assert stored.keys() == fresh.keys(), stale(recipe, "its list of quantities")
    for quantity, values in fresh.items():
        assert len(stored[quantity]) == len(SEEDS), stale(recipe, "its number of seeds")
        for seed, value in zip(SAMPLED_SEEDS, values, strict=True):
            kept = stored[quantity][SEEDS.index(seed)]
            expected = pytest.approx(value, rel=1e-8) if isinstance(value, float) else value
            assert kept == expected, stale(recipe, f"{quantity!r} under seed {seed}")


@pytest.mark.parametrize("case", CONCLUSIONS)
def test_repeated_splits(case):
    stored, fresh = stored_repeats(case), repeat_study(case, 1, first=STORED_REPEATS - 1)
    name = f"{case}.repeats"
    for size in ("n_train", "n_test"):
        assert stored[size] == fresh[size], stale(name, size)
    # Importances are stored to two decimals.
    for part, allowed in (("scores", 1e-8), ("importances", 0.011)):
        for group, columns in fresh[part].items():
            for column, values in columns.items():
                last = stored[part][group][column][STORED_REPEATS - 1 :]
                assert last == pytest.approx(values, abs=allowed), stale(name, f"{group}, {column}")
