"""Resampling, tuning and subset selection."""
