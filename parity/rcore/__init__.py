"""What several models share: R's generator, sorts, sums, factors and contrasts."""
