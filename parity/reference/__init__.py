"""The bridge to live R, and the grading of its numbers against ours."""
