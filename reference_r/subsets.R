# The best subset of each size, and the choice of a size by cross-validation.

subsets <- function(formula, data, weights = NULL, force_in = NULL, force_out = NULL, ...) {
  fit <- do.call(leaps::regsubsets, list(as.formula(formula), data = data, weights = weights,
                                         force.in = force_in, force.out = force_out, ...))
  s <- summary(fit)
  columns <- colnames(model.matrix(as.formula(formula), data))
  c(list(which = s$which[, columns]), s[c("rss", "rsq", "adjr2", "cp", "bic")])
}

cross_validated <- function(formula, data, seed, k = 10, ...) {
  formula <- as.formula(formula)
  x <- model.matrix(formula, data)
  y <- model.response(model.frame(formula, data))
  set.seed(seed)
  folds <- sample(rep(1:k, length = nrow(data)))
  errors <- t(sapply(1:k, function(fold) {
    fit <- leaps::regsubsets(formula, data[folds != fold, ], ...)
    sapply(coef(fit, seq_along(summary(fit)$rss)), function(beta) {
      mean((y[folds == fold] - x[folds == fold, names(beta), drop = FALSE] %*% beta)^2)
    })
  }))
  size <- which.min(colMeans(errors))
  list(folds = folds, errors = errors, size = size, random_seed = .Random.seed,
       coefficients = coef(leaps::regsubsets(formula, data, ...), size))
}

if (sys.nframe() == 0L) {
  print(subsets("mpg ~ .", mtcars, nvmax = 4)$bic)
}
