"""R's ``lm``, ``glm`` and ``anova``, from a formula and a DataFrame."""

from parity.models.linear.generalised import GeneralisedLinearModel, glm
from parity.models.linear.model import Model
from parity.models.linear.ordinary import LinearModel, lm
from parity.models.linear.tables import anova

__all__ = ["GeneralisedLinearModel", "LinearModel", "Model", "anova", "glm", "lm"]
