"""caret's ``preProcess``: estimated on training rows, then applied to any rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import linalg
from scipy.linalg.blas import dgemm

from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.frame import Column, Schema
from parity.rcore.options import require_choice, require_integer, require_number
from parity.rcore.sums import r_mean, r_scale, r_sd
from parity.selection.caret.rows import Rows

STEPS = ("zv", "nzv", "center", "scale", "range", "pca")
_FREQ_CUT, _UNIQUE_CUT = 95 / 5, 10
_DEFAULTS = {"thresh": 0.95, "pca_comp": None, "freq_cut": _FREQ_CUT, "unique_cut": _UNIQUE_CUT}


@dataclass(frozen=True)
class PreProcess:
    """A fitted transformation.

    Attributes
    ----------
    schema : Schema
        The columns that come out.
    kept : ndarray of shape (k,)
        The positions of the columns that passed the filters.
    centres, scales : ndarray of shape (k,)
        0 and 1 for a column that is left alone.
    numeric : ndarray of bool of shape (k,)
    rotation : ndarray of shape (n_numeric, n_components) or None
    """

    schema: Schema
    kept: Ints
    centres: Floats
    scales: Floats
    numeric: Bools
    rotation: Floats | None

    def apply(self, values: Floats) -> Floats:
        result = values[:, self.kept]
        result -= self.centres
        result /= self.scales
        if self.rotation is None:
            return result
        scores = dgemm(1.0, np.asfortranarray(result[:, self.numeric]), self.rotation)
        return np.hstack([result[:, ~self.numeric], scores])


@dataclass(frozen=True)
class Recipe:
    """The steps that were asked for. They run in the order of `STEPS`, as in caret."""

    steps: frozenset[str]
    thresh: float
    pca_comp: int | None
    freq_cut: float
    unique_cut: float

    def prepare(self, rows: Rows) -> tuple[Rows, PreProcess | None]:
        """Estimate the steps on `rows`, and transform those."""
        if not self.steps:
            return rows, None
        fitted = self._estimate(rows.values, rows.schema)
        return replace(rows, values=fitted.apply(rows.values), schema=fitted.schema), fitted

    def for_grid(self) -> "Recipe":
        """For the default grid, caret runs "nzv" with its default limits whatever was asked."""
        return replace(self, freq_cut=_FREQ_CUT, unique_cut=_UNIQUE_CUT)

    def _estimate(self, values: Floats, schema: Schema) -> PreProcess:
        kept = np.flatnonzero(self._passes_filters(values))
        if not kept.size:
            raise ValueError("pre_process removed every predictor")
        columns = [schema.columns[j] for j in kept]
        numeric = np.array([column.levels is None and not column.logical for column in columns])
        numbers = values[:, kept[numeric]]
        centres, scales = np.zeros(len(kept)), np.ones(len(kept))
        centres[numeric], scales[numeric] = self._centres_and_scales(numbers)
        rotation = None
        if "pca" in self.steps and numeric.sum() > 1:
            inputs = Schema(tuple(columns[j] for j in np.flatnonzero(numeric)))
            rotation = self._rotation((numbers - centres[numeric]) / scales[numeric], inputs)
            columns = [columns[j] for j in np.flatnonzero(~numeric)]
            columns += [Column(f"PC{k + 1}") for k in range(rotation.shape[1])]
        return PreProcess(Schema(tuple(columns)), kept, centres, scales, numeric, rotation)

    def _passes_filters(self, values: Floats) -> Bools:
        if "nzv" in self.steps:
            return np.array([self._varies_enough(column) for column in values.T])
        if "zv" in self.steps:
            return np.fmin.reduce(values) < np.fmax.reduce(values)
        return np.ones(values.shape[1], bool)

    def _varies_enough(self, column: Floats) -> bool:
        counts = np.sort(np.unique(column[~np.isnan(column)], return_counts=True)[1])
        if len(counts) < 2:
            return False
        is_lopsided = counts[-1] / counts[-2] > self.freq_cut
        return not (is_lopsided and 100 * len(counts) / len(column) <= self.unique_cut)

    def _centres_and_scales(self, numbers: Floats) -> tuple[Any, Any]:
        if "range" in self.steps:
            low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
            return np.where(low < high, low, 0), np.where(low < high, high - low, 1)
        centres = _of_present(r_mean, numbers) if self.steps & {"center", "pca"} else 0
        # Of the centred columns, as in caret: the last bit decides rows that lie on a tree's cut.
        scales = _of_present(r_sd, numbers - centres) if self.steps & {"scale", "pca"} else 1
        return centres, np.where(scales > 0, scales, 1)

    def _rotation(self, standardised: Floats, schema: Schema) -> Floats:
        if np.isnan(standardised).any():
            raise ValueError("pre_process 'pca' does not accept missing values")
        # R's own arithmetic, bit for bit: the signs of the axes hang on it, and trees on those.
        centres, scales = r_scale(standardised)
        if not scales.all():
            name = schema.names[scales.argmin()]
            raise ValueError(f"pre_process 'pca' cannot scale the constant {name!r}; add 'zv'")
        _, lengths, axes = linalg.svd((standardised - centres) / scales, full_matrices=False)
        variances = lengths**2
        enough = np.argmax(np.cumsum(variances / variances.sum()) > self.thresh) + 1
        return np.asfortranarray(axes[: self.pca_comp or max(2, int(enough))].T)


def read_recipe(steps: str | Sequence[str] | None, options: Mapping[str, Any] | None) -> Recipe:
    listed = [] if steps is None else [steps] if isinstance(steps, str) else steps
    chosen = frozenset(require_choice("each step of pre_process", step, STEPS) for step in listed)
    if "range" in chosen and chosen & {"center", "scale", "pca"}:
        raise ValueError("pre_process cannot combine 'range' with 'center', 'scale' or 'pca'")
    for name in options or {}:
        require_choice("each key of pre_proc_options", name, _DEFAULTS)
    settings = {**_DEFAULTS, **(options or {})}
    pca_comp = settings["pca_comp"]
    return Recipe(
        steps=chosen,
        thresh=require_number("thresh", settings["thresh"], above=0, below=1),
        pca_comp=None if pca_comp is None else require_integer("pca_comp", pca_comp, low=1),
        freq_cut=require_number("freq_cut", settings["freq_cut"], low=0),
        unique_cut=require_number("unique_cut", settings["unique_cut"], low=0),
    )


def _of_present(statistic: Callable[[Floats], Any], matrix: Floats) -> Any:
    """A statistic of each column, leaving out missing values."""
    if not np.isnan(matrix).any():
        return statistic(matrix)
    present = (column[~np.isnan(column)] for column in matrix.T)
    return np.array([statistic(column) if len(column) > 1 else 0.0 for column in present])
