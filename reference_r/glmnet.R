# glmnet and cv.glmnet. x and new_x are data frames; `options` go to glmnet as they are.

design <- function(x) model.matrix(~ ., x)[, -1, drop = FALSE]

family_of <- function(y) {
  if (!is.factor(y)) "gaussian" else if (nlevels(y) == 2) "binomial" else "multinomial"
}

# A column per lambda; with three classes or more, a first dimension for the class.
coefficients_at <- function(fit, s = NULL) {
  beta <- coef(fit, s = s)
  if (!is.list(beta)) return(unname(as.matrix(beta)))
  unname(aperm(sapply(beta, as.matrix, simplify = "array"), c(3, 1, 2)))
}

path_fit <- function(x, y, new_x, options = list(), weights = NULL) {
  fit <- do.call(glmnet::glmnet, c(list(design(x), y, family_of(y), weights), options))
  s <- c(2, 0.3, 0.01, 0) * fit$lambda[1]
  list(
    lambda = fit$lambda,
    coefficients = coefficients_at(fit),
    dev.ratio = 1 + fit$dev.ratio,
    nulldev = fit$nulldev,
    df = as.integer(fit$df),
    npasses = fit$npasses,
    response = unname(predict(fit, design(new_x), s = s, type = "response"))
  )
}

cv_fit <- function(x, y, new_x, seed, options = list(), weights = NULL, kind = "Rejection") {
  set.seed(seed, sample.kind = kind)
  arguments <- list(design(x), y, weights, family = family_of(y), keep = TRUE)
  fit <- do.call(glmnet::cv.glmnet, c(arguments, options))
  result <- list(
    foldid = as.integer(fit$foldid),
    lambda = fit$lambda,
    cvm = unname(fit$cvm),
    cvsd = unname(fit$cvsd),
    nzero = as.integer(fit$nzero),
    index = c(fit$index),
    lambda.min = fit$lambda.min,
    lambda.1se = fit$lambda.1se,
    fit.preval = unname(fit$fit.preval),
    coefficients = drop(coefficients_at(fit, "lambda.1se")),
    response = drop(unname(predict(fit, design(new_x), s = "lambda.min", type = "response"))),
    random_seed = .Random.seed
  )
  if (is.factor(y)) result$labels <- c(predict(fit, design(new_x), type = "class"))
  result
}

if (sys.nframe() == 0L) {
  str(cv_fit(mtcars[-1], mtcars$mpg, mtcars[1:3, -1], seed = 1, options = list(alpha = 0.5)))
}
