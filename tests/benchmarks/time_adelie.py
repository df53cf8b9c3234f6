"""Print the seconds that adelie takes for a 10-fold lasso on the data in an .npz file.

adelie needs numpy 1, so this runs under the interpreter that PARITY_ADELIE_PYTHON names.
"""

import sys
import time

import adelie
import numpy as np


def seconds(x, y, family, ratio):
    began = time.perf_counter()
    standard = np.asfortranarray((x - x.mean(axis=0)) / x.std(axis=0))
    glm = getattr(adelie.glm, family)(y)
    quietly = {"min_ratio": ratio, "progress_bar": False}
    adelie.cv_grpnet(standard, glm, n_folds=10, seed=1, **quietly)
    adelie.grpnet(standard, glm, **quietly)
    return time.perf_counter() - began


if __name__ == "__main__":
    data = np.load(sys.argv[1])
    # glmnet's range of λ.
    ratio = 0.01 if data["x"].shape[0] < data["x"].shape[1] else 1e-4
    times = []
    while sum(times) < 0.4:
        times.append(seconds(data["x"], data["y"], sys.argv[2], ratio))
    print(min(times))
