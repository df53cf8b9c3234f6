"""The same study in live R, graded against Python's."""

import re
import warnings
from contextlib import suppress
from typing import Any

from tqdm import tqdm

from parity.reference import bridge
from parity.reference.grading import Graded
from parity.reference.referee import Referee, check_record, source_of
from parity.study.learners import LEARNERS
from parity.study.results import Fit, Study


def r_source() -> str:
    """The R functions that the study needs, without the demonstration that ends each file."""
    sources = (bridge.reference_source(name) for name in ("study", "h2o"))
    functions = [source.partition("if (sys.nframe() == 0L)")[0] for source in sources]
    # One definition among caret's others: from its comment to its closing bracket.
    [custom_model] = re.findall(
        r"^# [^\n]*\nlogistic_pcr <- .*?^\)\n", bridge.reference_source("caret"), re.M | re.S
    )
    return "\n".join([*functions, custom_model])


def compare_with_r(study: Study, *, progress: bool = False) -> list[dict[str, Any]]:
    """A `Referee`'s records. R draws its own splits, from the table and the seed alone."""
    referee = Referee()
    for fit in tqdm(study.fits, "fits in R", disable=not progress):
        try:
            with suppress(AssertionError):  # The referee has recorded the difference.
                compare_fit(referee, study, fit)
        except (bridge.RError, bridge.RUnavailableError) as error:
            graded = Graded("result", "not_run", note=str(error))
            referee.checks.append(check_record([graded], method=fit.model))
    return referee.checks


def compare_fit(referee: Referee, study: Study, fit: Fit, dataset: str | None = None) -> None:
    """Assert that R gives this fit's test rows, choices and predictions."""
    if fit.error:
        raise bridge.RError(f"not compared, since Python failed: {fit.error}")
    if fit.model == "network":
        from parity.reference.h2o import require_h2o

        require_h2o()
    split = study.splits[fit.split]
    with warnings.catch_warnings(action="ignore", category=bridge.RWarning):
        r = bridge.RFunction(r_source(), "run_model")(
            model=fit.model,
            x=study.data.x,
            y=study.data.y.array,
            seed=split.seed,
            train_fraction=study.train_fraction,
        )
    python = {
        "test_rows": split.test + 1,
        "tuning": fit.tuning,
        "predicted": [study.data.classes[int(k)] for k in fit.predicted]
        if study.data.classes
        else fit.predicted,
        "probabilities": fit.probabilities,
    }
    referee.compare(
        "",
        python=python,
        r=r,
        method=fit.model if dataset is None else "study",
        dataset=dataset or f"split {fit.split + 1}",
        code=(
            bridge.RFunction(r_source(), f"tune_{fit.model}").definition,
            source_of(LEARNERS[fit.model].tune),
        ),
    )
