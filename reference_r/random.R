# R's generator: a script's worth of draws from one seed.

draws <- function(seed, sample_kind, n, prob) {
  set.seed(seed, sample.kind = sample_kind)
  list(
    uniform = runif(700, -2, 5),
    normal = rnorm(400, 1, 3),
    permutation = sample(n),
    resample = sample(n, 50, replace = TRUE),
    from_many = sample(.Machine$integer.max, 5),
    weighted = sample(length(prob), 40, replace = TRUE, prob = prob),
    weighted_distinct = sample(length(prob), 3, prob = prob),
    weighted_one = sample(length(prob), 1, prob = prob),
    random_seed = .Random.seed
  )
}

if (sys.nframe() == 0L) str(draws(1, "Rejection", 10, c(0.2, 0.3, 0.2, 0.3)))
