"""The side-by-side suite that `pytest parity/` collects."""
