# Resampling: the validation set, cross-validation, the bootstrap and the jackknife.

costs <- list(
  squared = function(y, yhat) mean((y - yhat)^2),
  misclassified = function(y, yhat) mean(abs(y - yhat) > 0.5)
)

validate <- function(data, formula, family, size, seed, sample_kind = "Rejection") {
  set.seed(seed, sample.kind = sample_kind)
  train <- sample(nrow(data), size)
  y <- glm(as.formula(formula), family, data)$y
  fit <- glm(as.formula(formula), family, data[train, ])
  predicted <- predict(fit, data[-train, ], type = "response")
  list(train = train, error = mean((y[-train] - predicted)^2), random_seed = .Random.seed)
}

cross_validate <- function(data, formula, family, K, cost, seed, sample_kind = "Rejection") {
  set.seed(seed, sample.kind = sample_kind)
  fit <- do.call("glm", list(as.formula(formula), family, quote(data)))
  cv <- boot::cv.glm(data, fit, costs[[cost]], if (is.null(K)) nrow(data) else K)
  list(K = cv$K, delta = cv$delta, random_seed = .Random.seed)
}

# The mean squared error over cv.glm's folds, which cv.glm itself cannot give if one is empty.
pool_folds <- function(data, formula, family, K, seed, sample_kind = "Rejection") {
  K <- cross_validate(data, formula, family, K, "squared", seed, sample_kind)$K
  set.seed(seed)
  folds <- sample(rep(seq_len(K), ceiling(nrow(data) / K)), nrow(data))
  predicted <- unsplit(lapply(sort(unique(folds)), function(fold) {
    fit <- glm(as.formula(formula), family, data[folds != fold, ])
    predict(fit, data[folds == fold, ], type = "response")
  }), folds)
  list(folds = folds, error = mean((data$y - predicted)^2))
}

# `errors` has a row per fold and a column per model, the simplest first.
choose_simplest <- function(errors) {
  table <- data.frame(error = colMeans(errors), errorSD = apply(errors, 2, sd))
  list(chosen = caret::oneSE(table, "error", num = nrow(errors), maximize = FALSE))
}

summarise <- function(b, conf) {
  interval <- boot::boot.ci(b, conf, type = c("norm", "basic", "perc"), index = 1)
  list(
    t0 = b$t0, t = b$t, bias = colMeans(b$t) - b$t0, std_error = apply(b$t, 2, sd),
    perc = interval$percent[4:5], basic = interval$basic[4:5], norm = interval$normal[2:3],
    random_seed = .Random.seed
  )
}

# The share of the first of two assets that gives the least variance, and the second one's mean.
least_risk <- function(pair, rows = seq_len(nrow(pair))) {
  v <- var(pair[rows, ])
  c((v[2, 2] - v[1, 2]) / (v[1, 1] + v[2, 2] - 2 * v[1, 2]), mean(pair[rows, 2]))
}

bootstrap <- function(pair, R, conf, seed, options = list(), sample_kind = "Rejection") {
  set.seed(seed, sample.kind = sample_kind)
  by_rows <- is.null(options$stype) || options$stype == "i"
  statistic <- if (by_rows) least_risk else function(pair, weights) colSums(pair * weights)
  summarise(do.call(boot::boot, c(list(pair, statistic, R), options)), conf)
}

block_bootstrap <- function(pair, R, conf, seed, options, sample_kind = "Rejection") {
  set.seed(seed, sample.kind = sample_kind)
  statistic <- function(series) c(mean(series[-1, 1] * series[-nrow(series), 1]), series[1, 2])
  summarise(do.call(boot::tsboot, c(list(pair, statistic, R, sim = "fixed"), options)), conf)
}

leave_each_out <- function(pair) {
  n <- nrow(pair)
  t <- t(sapply(seq_len(n), function(i) least_risk(pair, -i)))
  list(
    t = t, bias = (n - 1) * (colMeans(t) - least_risk(pair)),
    std_error = sqrt((n - 1)^2 / n * apply(t, 2, var)),
    influence = boot::empinf(data = pair, statistic = least_risk, type = "jack", stype = "i")
  )
}

if (sys.nframe() == 0L) {
  str(cross_validate(mtcars, "mpg ~ poly(hp, 2)", "gaussian", K = 8, cost = "squared", seed = 1))
  str(bootstrap(unname(as.matrix(cars)), R = 200, conf = 0.95, seed = 1))
}
