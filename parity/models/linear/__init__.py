"""R's ``lm`` and ``glm``, from a formula and a DataFrame."""
