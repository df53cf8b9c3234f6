"""Adding and dropping a model's terms: ``add1``, ``drop1``, ``step``, and selection by p-value."""

from parity.selection.stepwise.search import select_by_p_value, step
from parity.selection.stepwise.single_terms import add1, drop1

__all__ = ["add1", "drop1", "select_by_p_value", "step"]
