"""Spreading independent fits over workers, and showing progress on long ones."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

Result = TypeVar("Result")


def run_all(
    function: Callable[..., Result],
    arguments: Iterable[tuple[Any, ...]],
    *,
    n_jobs: int | None = None,
    progress: str | None = None,
) -> list[Result]:
    """``[function(*a) for a in arguments]`` through joblib, with a bar titled `progress`.

    Kernels release the GIL, so threads are the default; `joblib.parallel_config` can choose
    processes or a Dask cluster. So `function` must be picklable and share no random stream.
    """
    tasks = list(arguments)
    if n_jobs in (None, 1) and effective_n_jobs(n_jobs) == 1:
        results = (function(*task) for task in tasks)
    else:
        pool = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
        results = pool(delayed(function)(*task) for task in tasks)
    return list(tqdm(results, desc=progress, total=len(tasks)) if progress else results)


def batches(total: int, cost_each: float, progress: str | None = None) -> Iterator[tuple[int, int]]:
    """Split `total` steps into (start, stop) ranges of a few hundredths of a second each.

    Python sees Ctrl-C only between kernel calls, so a long loop is run batch by batch.
    `cost_each` is a rough count of the operations in one step.
    """
    size = max(1, int(5e7 / max(cost_each, 1)))
    ranges = [(start, min(start + size, total)) for start in range(0, total, size)]
    if not progress:
        yield from ranges
        return
    with tqdm(desc=progress, total=total) as bar:
        for start, stop in ranges:
            yield start, stop
            bar.update(stop - start)
