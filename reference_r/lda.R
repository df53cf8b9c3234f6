# Linear discriminant analysis. Only predict() draws random numbers, to settle near ties.

lda <- function(x, y, new_x, seed, new_prior = NULL, dimen = ncol(fit$scaling), ...) {
  set.seed(seed)
  fit <- MASS::lda(.y ~ ., data.frame(x, .y = factor(y)), ...)
  if (is.null(new_prior)) new_prior <- fit$prior
  prediction <- predict(fit, new_x, prior = new_prior, dimen = dimen)
  list(
    prior = unname(fit$prior),
    means = fit$means,
    scaling = fit$scaling,
    svd = fit$svd,
    scores = unname(prediction$x),
    posterior = unname(prediction$posterior),
    labels = as.character(prediction$class),
    random_seed = .Random.seed
  )
}

# The sign of a discriminant is arbitrary. Now and then rounding noise decides it, and then a change
# in the data's last bits flips it.
signs_are_noise <- function(x, y, new_x, seed, new_prior, dimen, ...) {
  signs <- function(nudge) {
    columns <- model.matrix(~., x)[, -1] * (1 + nudge * .Machine$double.eps)
    tryCatch(sign(MASS::lda(columns, factor(y), ...)$scaling), error = function(refusal) NULL)
  }
  length(unique(lapply(0:40, signs))) > 1
}

lda_up_to_sign <- function(...) {
  result <- lda(...)
  modifyList(result, lapply(result[c("scaling", "scores")], abs))
}

if (sys.nframe() == 0L) {
  str(lda(iris[1:4], iris$Species, iris[c(1, 71, 134), 1:4], seed = 1))
}
