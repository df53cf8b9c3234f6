"""Which versions are installed, against those on which agreement has been shown."""

import platform
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from parity.reference import bridge

#: As in environment.yml; R itself to its minor version.
PINNED = {
    "R": "4.5",
    "glmnet": "5.0",
    "earth": "5.3.5",
    "randomForest": "4.7.1.2",
    "gbm": "2.2.3",
    "e1071": "1.7.17",
    "kernlab": "0.9.33",
    "h2o": "3.44.0.3",
    "caret": "7.0.1",
    "pls": "2.9.0",
    "MASS": "7.3.66",
    "leaps": "3.2",
    "tree": "1.0.45",
    "boot": "1.3.32",
    "pROC": "1.19.1",
    "mlbench": "2.1.8",
    "ISLR": "1.4",
}
_PYTHON_PACKAGES = (
    *("r-parity", "numpy", "scipy", "pandas", "scikit-learn", "numba"),
    *("rpy2", "pytest", "python-glmnet"),
)


def python_versions() -> dict[str, str | None]:
    """None stands for a package that is not installed."""
    found: dict[str, str | None] = {"Python": platform.python_version()}
    for name in _PYTHON_PACKAGES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            found[name] = None
    return found


def r_versions() -> dict[str, str | None]:
    """The versions of R and the reference packages. Starts R."""
    return bridge.run(
        """
        found <- function(p) if (nzchar(system.file(package = p))) format(packageVersion(p))
        c(list(R = format(getRversion())), sapply(packages, found, simplify = FALSE))
        """,
        packages=[name for name in PINNED if name != "R"],
    )


def departures(found: dict[str, str | None]) -> list[str]:
    """One sentence for each installed R package that is not the pinned version."""
    return [
        f"{name} is version {installed}; agreement was shown on {PINNED[name]}."
        for name, installed in found.items()
        if name in PINNED and installed and not f"{installed}.".startswith(f"{PINNED[name]}.")
    ]


def describe_environment(*, with_r: bool) -> dict[str, Any]:
    """The platform and the versions, for a report."""
    try:
        r = r_versions() if with_r else {}
    except bridge.RUnavailableError:
        r = {}
    return {
        "platform": " ".join([platform.system(), platform.machine(), *platform.libc_ver()]).strip(),
        "python": python_versions(),
        "r": r,
        "version_differences": departures(r),
    }
