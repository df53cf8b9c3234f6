"""One package per R package: estimator, then fit function, then kernels."""
