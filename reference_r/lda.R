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

if (sys.nframe() == 0L) {
  str(lda(iris[1:4], iris$Species, iris[c(1, 71, 134), 1:4], seed = 1))
}
