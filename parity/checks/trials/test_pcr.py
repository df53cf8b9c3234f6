"""Regression on principal components of awkward data."""

import numpy as np

from parity import model_matrix
from parity.checks.awkward import awkward_data
from parity.checks.test_pcr import check, linear_pcr
from parity.reference.bridge import reference
from parity.reference.tolerances import PCR_TIED_COMPONENTS


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    data = awkward_data(rng, classes=0, without=["missing"])
    columns = model_matrix(data.x).to_numpy()
    scale = bool(rng.random() < 0.5 and np.ptp(columns, axis=0).all())
    centred = (columns - columns.mean(axis=0)) / (columns.std(axis=0) if scale else 1)
    # A component below 1e-6 of the first is itself known to fewer digits than are compared.
    ncomp = int(rng.integers(np.linalg.matrix_rank(centred, rtol=1e-6))) + 1
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "ncomp": ncomp, "scale": scale}
    spread = np.append(np.linalg.svd(centred, compute_uv=False), 0)
    determined = spread[1 : ncomp + 1] < spread[:ncomp] * (1 - 1e-6)
    if determined.all():
        check(against_r, linear_pcr, "trial", **inputs)
        return
    ours, theirs = linear_pcr(**inputs), reference("pcr", "linear_pcr")(**inputs)
    for side in ours, theirs:
        for name in "coefficients", "predictions":
            side[name] = np.reshape(side[name], (-1, ncomp))[:, determined]
    against_r.compare(
        "fit", python=ours, r=theirs, tolerance=PCR_TIED_COMPONENTS, method="pcr", dataset="trial"
    )
