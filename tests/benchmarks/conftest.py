"""The `race` fixture: time Python beside R and its peers, on one core, and check they agree."""

import time
import warnings

import pytest
from threadpoolctl import threadpool_limits

from parity.reference import bridge
from parity.reference.grading import FAILING, grade
from parity.reference.tolerances import CLOSE
from parity.report.benchmarks import write_benchmarks

# A side is repeated until it has had this many seconds; its fastest run counts.
BUDGET = 0.4
MOST_ROUNDS = 200

# Timed inside R, so that neither conversion nor the bridge counts.
TIME_IN_R = """
eval(parse(text = .setup))
.call <- parse(text = .code)
.times <- numeric()
invisible(gc())
while (sum(.times) < .budget && length(.times) < .most) {
  .began <- Sys.time()
  fit <- eval(.call)
  .times <- c(.times, as.numeric(Sys.time()) - as.numeric(.began))
}
list(seconds = min(.times), result = eval(parse(text = .result)))
"""


def fastest(function):
    times = []
    while sum(times) < BUDGET and len(times) < MOST_ROUNDS:
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return min(times)


@pytest.fixture
def race(benchmark, request):
    def run(
        work,
        size,
        *,
        python,
        r,
        inputs,
        agree,
        r_setup="",
        peers=None,
        target=None,
        tolerance=CLOSE,
    ):
        """Add one row to the benchmark table.

        work, size: the row's labels, such as "cv.glmnet binomial" and "tall 20,000 × 30".
        python: takes no arguments, and is what gets timed.
        r: the R code that gets timed, with `inputs` as variables, after the untimed `r_setup`
            (load packages there, and fit the model whose predictions are timed).
        agree: (function of Python's result, R code on R's result `fit`), which must be close.
        peers: name to a function to time, or to seconds measured elsewhere.
        target: the ratio to R that this row aims at.
        """
        ours, theirs = agree
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            bridge.reset_generator()
            timing = {".setup": r_setup, ".code": r, ".result": theirs}
            in_r = bridge.run(
                TIME_IN_R, **inputs, **timing, **{".budget": BUDGET, ".most": MOST_ROUNDS}
            )
            result = python()  # Compiles, or loads compiled code.
            rounds = int(BUDGET / fastest(python))
            benchmark.pedantic(python, rounds=min(max(rounds, 1), MOST_ROUNDS))
            peer_seconds = {
                name: fastest(peer) if callable(peer) else peer
                for name, peer in (peers or {}).items()
            }
        graded = grade("result", ours(result), in_r["result"], tolerance=tolerance)
        assert not [g for g in graded if g.grade in FAILING]
        row = {
            "work": work,
            "input": size,
            "python": benchmark.stats.stats.min,
            "r": in_r["seconds"],
        }
        row |= {"peers": peer_seconds, "target": target}
        benchmark.extra_info.update(row)
        request.config.stash.setdefault(ROWS, []).append(row)

    return run


@pytest.fixture
def other_rows(request):
    """(measure, subject, value) for what is not a race: start-up, scaling and memory."""
    return request.config.stash.setdefault(OTHER_ROWS, [])


ROWS, OTHER_ROWS = pytest.StashKey(), pytest.StashKey()


def pytest_sessionfinish(session):
    if rows := session.config.stash.get(ROWS, []):
        others = session.config.stash.get(OTHER_ROWS, [])
        write_benchmarks(rows, others, session.config.rootpath / "reports")


def pytest_terminal_summary(terminalreporter, config):
    for row in config.stash.get(ROWS, []):
        ratios = {"R": row["r"], **row["peers"]}
        listed = ", ".join(f"{s / row['python']:.1f}× {name}" for name, s in ratios.items())
        terminalreporter.line(
            f"{row['work']}, {row['input']}: {row['python'] * 1e3:.3g} ms, {listed}"
        )
