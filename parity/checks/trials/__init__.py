"""Random data and options against live R. PARITY_TRIALS sets how many."""
