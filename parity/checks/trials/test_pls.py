"""Random data and options for plsr and plsda."""

import numpy as np

from parity import model_matrix
from parity.checks.awkward import awkward_data
from parity.checks.pls import compare_pls, moves_with_row_order, sides
from parity.reference.tolerances import PLS_UNSTABLE_COMPONENTS


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    classes = int(rng.choice([0, 0, 2, 3, 4]))
    data = awkward_data(rng, classes=classes, without=["missing"])
    columns = model_matrix(data.x).to_numpy()
    varying = columns[:, np.ptp(columns, axis=0) > 0]
    # Beyond the rank, R's components are made of rounding error.
    rank = np.linalg.matrix_rank((varying - varying.mean(axis=0)) / varying.std(axis=0), tol=1e-8)
    options = {
        "ncomp": int(rng.integers(1, min(rank, 8) + 1)),
        "method": str(rng.choice(["kernelpls", "oscorespls"])),
        "scale": bool(rng.random() < 0.5) and varying.shape == columns.shape,
    }
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x}
    tolerance = None
    while options["ncomp"] > 1 and moves_with_row_order(sides(inputs)[1], inputs, **options):
        options["ncomp"], tolerance = options["ncomp"] - 1, PLS_UNSTABLE_COMPONENTS
    compare_pls(against_r, "trial", inputs, tolerance, **options)
