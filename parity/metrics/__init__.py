"""Measures of a classifier, as caret and pROC compute them."""
