"""The thesis rerun: its recipes, their spread over seeds, and what its conclusions are worth."""
