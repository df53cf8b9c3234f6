"""Compare a constructor's defaults with R's ``formals()``."""

import inspect
import re

_READ_FORMALS = """
arguments <- formals(eval(str2lang(name)))
arguments <- arguments[names(arguments) != "..."]
lapply(arguments, function(default) {
  if (identical(default, quote(expr = ))) return(list(computed = TRUE))
  tryCatch(list(value = eval(default, baseenv())), error = function(e) list(computed = TRUE))
})
"""


def compare_defaults(
    against_r, method, r_function, ours, *, renamed=None, absent=(), differing=None
):
    """Assert that each of R's arguments has our default, or is accounted for.

    Parameters
    ----------
    r_function : str
        Such as "randomForest:::randomForest.default".
    ours : class or function
    renamed : dict
        R's name to ours, where that is not its snake case.
    absent : names of R's arguments
        The data, and options that we refuse.
    differing : dict
        R's name to the reason why our default is spelled otherwise.

    A default that R computes from the data must be None here; the checks of results cover it. Of
    a vector of choices, the first is the default.
    """
    parameters = inspect.signature(ours).parameters
    python, r = {}, {}
    for name, default in against_r.run(_READ_FORMALS, name=r_function).items():
        if name in absent:
            continue
        snake = re.sub(r"(?<=[a-z])(?=[A-Z])|\.", "_", name).lower().strip("_")
        our_name = (renamed or {}).get(name, snake)
        assert our_name in parameters, f"R's {name} is neither {our_name} nor listed as absent"
        if name not in (differing or {}):
            value = default.get("value")
            is_choice = getattr(value, "dtype", None) == "object"
            r[name] = value[0] if is_choice else value
            value = parameters[our_name].default
            python[name] = None if value is inspect.Parameter.empty else value
    against_r.compare("default", python=python, r=r, method=method, dataset="defaults")
