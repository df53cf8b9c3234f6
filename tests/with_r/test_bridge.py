"""Values, warnings and errors on their way to R and back."""

import datetime
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from parity.reference.bridge import RError, RUnavailableError, RWarning, run

AWKWARD = pd.DataFrame(
    {
        "dose (mg)": [1.5, np.nan, np.inf],
        'say "é"': ["a", None, "`; stop('code')"],
        "count": pd.array([1, None, -3], "Int64"),
        "whole": [1, 2, 3],
        "flag": pd.array([True, None, False], "boolean"),
        "stage": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
        "day": pd.to_datetime(["2020-02-29", None, "1901-01-01"]).as_unit("us"),
        "time": pd.to_datetime(["2020-01-01 10:30", None, "2020-06-01 00:01"]).as_unit("us"),
    },
    index=["p1", "p 2", "pé"],
).assign(zoned=lambda frame: frame["time"].dt.tz_localize("Europe/Paris"))


def test_a_frame_survives_the_trip():
    pd.testing.assert_frame_equal(run("x", x=AWKWARD), AWKWARD)


def test_r_sees_its_own_types():
    classes = run("vapply(x, function(column) class(column)[1], '')", x=AWKWARD)
    assert classes.tolist() == [
        *("numeric", "character", "integer", "integer", "logical", "ordered", "Date"),
        *("POSIXct", "POSIXct"),
    ]
    assert run("all(is.na(x[2, -4])) && !is.nan(x[2, 1])", x=AWKWARD) is True
    assert run("format(x$zoned[1], '%H:%M %Z')", x=AWKWARD) == "10:30 CET"
    assert run("format(x)", x=datetime.date(2020, 5, 17)) == "2020-05-17"


def test_arrays_keep_their_shape():
    cube = np.arange(24.0).reshape(2, 3, 4)
    assert run("x[2, 1, 3]", x=cube) == cube[1, 0, 2]
    np.testing.assert_array_equal(run("x", x=cube), cube)
    assert run("x", x=np.empty(0)).shape == (0,)
    assert run("x", x=pd.Series({"a": 1.0, "b": 2.0})).to_dict() == {"a": 1.0, "b": 2.0}
    assert run("list(a = 1, a = 2, NULL)") == [1.0, 2.0, None]
    assert run("x", x={"a": None, "b": [True, False]})["b"].tolist() == [True, False]


def test_warnings_and_errors_keep_their_text():
    with pytest.warns(RWarning, match="NAs introduced by coercion"):
        assert np.isnan(run("as.numeric('x')"))
    with pytest.raises(RError, match="the cause é"):
        run("stop('the cause é')")
    with pytest.raises(RError, match="unexpected"):
        run("1 +* 2")
    with pytest.raises(RUnavailableError, match=r"no package called .absent.*make parity"):
        run("absent::f()")


def test_variables_do_not_outlive_a_call():
    run("left_behind <- 1")
    assert run("exists('left_behind')") is False


def test_a_second_thread_gets_a_clear_error():
    with ThreadPoolExecutor(1) as pool, pytest.raises(RUnavailableError, match="main thread"):
        pool.submit(run, "1").result()
