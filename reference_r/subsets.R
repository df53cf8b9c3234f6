# The best subset of each size, and the choice of a size by cross-validation.

subsets <- function(formula, data, weights = NULL, force_in = NULL, force_out = NULL, ...) {
  if (!is.null(weights)) { # leaps stops on weights for incomplete rows.
    weights <- weights[complete.cases(data)]
    data <- na.omit(data)
  }
  fit <- do.call(leaps::regsubsets, list(as.formula(formula), data = data, weights = weights,
                                         force.in = force_in, force.out = force_out, ...))
  s <- summary(fit)
  columns <- colnames(model.matrix(as.formula(formula), data))
  c(list(which = s$which[, columns]), s[c("rss", "rsq", "adjr2", "cp", "bic")])
}

# FALSE if columns are dependent, if together they fit perfectly, or if two best subsets tie.
is_determined <- function(formula, data, weights = NULL, ...) {
  x <- model.matrix(as.formula(formula), data)
  full <- lm(as.formula(formula), data)
  if (full$rank < ncol(x) || deviance(full) < 1e-16 * sum(fitted(full)^2)) return(FALSE)
  rss <- subsets(formula, data, weights, nbest = 2, ...)$rss
  all(abs(diff(rss)) > 1e-10 * rss[-1])
}

# The residual sum of squares of each row of `which`, as a share of the total.
refitted <- function(formula, data, which, weights = NULL) {
  frame <- do.call(model.frame, list(as.formula(formula), data, weights = weights))
  x <- model.matrix(terms(frame), frame)
  w <- if (is.null(weights)) rep(1, nrow(x)) else model.weights(frame)
  rss <- function(held) sum(w * lm.wfit(x[, held, drop = FALSE], frame[[1]], w)$residuals^2)
  apply(which, 1, rss) / rss(1)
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
