"""A tree as R shows it: as a table, as indented text and in summary."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
import pandas as pd

from parity.models.tree.nodes import Tree
from parity.rcore.factors import format_number
from parity.rcore.frame import Schema
from parity.rcore.printout import Printout

#: R's one-character names for a factor's levels.
LEVEL_LETTERS = ascii_lowercase + "012345"


@dataclass(frozen=True)
class NamedTree:
    """A tree with the names of its predictors, and of its classes if it has any."""

    tree: Tree
    schema: Schema
    classes: list[str]

    def condition(self, position: int, left: bool) -> str:
        """What sends a row down one branch of a split, such as "Years < 4.5"."""
        node = self.tree.nodes[position]
        column = self.schema.columns[node["predictor"]]
        if column.levels is None:
            return f"{column.name} {'<' if left else '>'} {node['cut']:.15g}"
        return f"{column.name}: {','.join(_in_branch(node, left, column.levels))}"

    def prediction(self, position: int) -> str:
        value = self.tree.nodes["value"][position]
        return self.classes[int(value)] if self.classes else format_number(value, 4)

    def frame(self) -> pd.DataFrame:
        nodes = self.tree.nodes
        names = np.array([*self.schema.names, "<leaf>"], object)
        values = nodes["value"]
        columns = {
            "var": names[nodes["predictor"]],
            "n": nodes["weight"],
            "dev": nodes["deviance"],
            "yval": np.array(self.classes, object)[values.astype(int)] if self.classes else values,
            "cutleft": [self._r_label(k, left=True) for k in range(len(nodes))],
            "cutright": [self._r_label(k, left=False) for k in range(len(nodes))],
        }
        for label, shares in zip(self.classes, self.tree.shares.T, strict=True):
            columns[f"yprob.{label}"] = shares
        return pd.DataFrame(columns, index=pd.Index(nodes["number"], name="node"), copy=True)

    def text(self) -> Printout:
        lines = [
            "node), split, n, deviance, yval" + (", (yprob)" if self.classes else ""),
            "      * denotes terminal node",
            "",
        ]
        for k, node in enumerate(self.tree.nodes):
            number = int(node["number"])
            split = self.condition(self.tree.parent[k], number % 2 == 0) if k else "root"
            line = f"{'  ' * (number.bit_length() - 1)}{number}) {split} {node['weight']:g}"
            line += f" {format_number(node['deviance'], 4)} {self.prediction(k)}"
            if self.classes:
                line += f" ( {' '.join(f'{share:.4f}' for share in self.tree.shares[k])} )"
            lines.append(line + " *" * bool(self.tree.is_leaf[k]))
        return Printout("\n".join(lines))

    def summary(self) -> Printout:
        nodes, is_leaf = self.tree.nodes, self.tree.is_leaf
        used = dict.fromkeys(self.schema.names[j] for j in nodes["predictor"][~is_leaf])
        leaves, weight = nodes[is_leaf], nodes["weight"][0]
        lines = [
            f"{'Classification' if self.classes else 'Regression'} tree",
            f"Variables actually used in tree construction: {', '.join(used) or 'none'}",
            f"Number of terminal nodes: {len(leaves)}",
            f"Residual mean deviance: {_ratio(leaves['deviance'].sum(), weight - len(leaves))}",
        ]
        if self.classes:
            rate = _ratio(leaves["misclassified"].sum(), weight)
            lines.append(f"Misclassification error rate: {rate}")
        return Printout("\n".join(lines))

    def _r_label(self, position: int, left: bool) -> str:
        node = self.tree.nodes[position]
        if self.tree.is_leaf[position]:
            return ""
        if node["left_levels"]:
            return ":" + "".join(_in_branch(node, left, tuple(LEVEL_LETTERS)))
        return f"{'<' if left else '>'}{node['cut']:g}"


def _in_branch(node: np.void, left: bool, labels: tuple[str, ...]) -> list[str]:
    mask = int(node["left_levels" if left else "right_levels"])
    return [label for level, label in enumerate(labels) if mask >> level & 1]


def _ratio(amount: float, count: float) -> str:
    ratio = amount / count if count > 0 else np.nan
    return f"{format_number(ratio, 4)} = {format_number(amount, 4)} / {count:g}"
