"""The R side of every check: one plain R file per method."""
