"""One look for every figure, and figures as images inside a page."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import NullFormatter

#: Okabe and Ito's colours, which stay distinct under colour blindness, and two more.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#222222", "#8c6d31", "#7b4fb3", "#999999"),
)
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "svg.fonttype": "none",
    "svg.hashsalt": "parity",
    # Users' labels are text, even with a dollar sign.
    "text.parse_math": False,
}


@contextmanager
def drawing(width: float = 4.6, height: float = 3.2) -> Iterator[Figure]:
    """A figure in the house style; sizes in inches. Call `embed` inside the block."""
    with mpl.rc_context(_STYLE):
        yield Figure(figsize=(width, height), layout="constrained")


def use_log_x(axes: Any) -> None:
    """A logarithmic x axis with plain labels: the default ones need the maths that is off."""
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def embed(figure: Figure, description: str, kind: Literal["svg", "png"] = "svg") -> Markup:
    """An ``<img>`` that holds the figure. Choose "png" for thousands of points."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The browser, not matplotlib, picks the font of an SVG's text.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type") if kind == "svg" else ())
        figure.savefig(buffer, format=kind, dpi=130, metadata=metadata)
    return Markup('<img alt="{}" width="{}" src="data:image/{};base64,{}">').format(
        description,
        round(figure.get_figwidth() * 100),
        "svg+xml" if kind == "svg" else kind,
        base64.b64encode(buffer.getvalue()).decode(),
    )
