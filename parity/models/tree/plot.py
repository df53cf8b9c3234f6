"""R's ``plot(tree); text(tree, pretty = 0)``."""

from typing import TYPE_CHECKING

import numpy as np

from parity.models.tree.display import NamedTree
from parity.models.tree.nodes import Tree
from parity.rcore.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def node_positions(tree: Tree, uniform: bool) -> tuple[Floats, Floats]:
    """Leaves stand at 1, 2, ...; a branch is as long as its split's fall in deviance, or 1."""
    deviance, right = tree.nodes["deviance"], tree.right_child
    splits = np.flatnonzero(~tree.is_leaf)
    x, y = np.cumsum(tree.is_leaf, dtype=float), np.empty(len(deviance))
    for node in splits[::-1]:
        x[node] = (x[node + 1] + x[right[node]]) / 2
    y[0] = int(tree.nodes["number"].max()).bit_length() if uniform else deviance[0]
    for node in splits:
        fall = 1 if uniform else deviance[node] - deviance[node + 1] - deviance[right[node]]
        y[node + 1] = y[right[node]] = y[node] - fall
    return x, y


def plot_tree(named: NamedTree, uniform: bool, ax: "Axes | None") -> "Axes":
    """Draw each split with the condition for going left, and each leaf with its prediction."""
    tree = named.tree
    if ax is None:
        from matplotlib import pyplot

        width = max(6.4, 0.9 * tree.is_leaf.sum())
        ax = pyplot.subplots(figsize=(min(width, 40), 4.8), layout="constrained")[1]
    x, y = node_positions(tree, uniform)
    for node, right in enumerate(tree.right_child):
        if right:
            ends = [node + 1, node + 1, right, right]
            ax.plot(x[ends], y[[node + 1, node, node, right]], color="0.3", linewidth=1)
        ax.annotate(
            named.condition(node, left=True) if right else named.prediction(node),
            (x[node], y[node]),
            xytext=(0, 2 if right else -3),
            textcoords="offset points",
            ha="center",
            va="bottom" if right else "top",
            fontsize="small",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
            # A dollar sign in a user's label is not mathematics.
            parse_math=False,
        )
    ax.update_datalim(np.column_stack([x, y]))
    ax.margins(0.08)
    ax.set_axis_off()
    return ax
