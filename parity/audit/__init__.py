"""The publications' recipes, claims and verdicts. Returns results, renders nothing."""
