"""R's tree package: classification and regression trees, with cost-complexity pruning."""

from parity.models.tree.estimators import TreeClassifier, TreeRegressor

__all__ = ["TreeClassifier", "TreeRegressor"]
