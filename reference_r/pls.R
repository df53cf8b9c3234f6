# Partial least squares: pls::plsr for numbers and caret::plsda for classes.

plsr_fit <- function(x, y, new_x, ...) {
  fit <- pls::plsr(y ~ ., data = cbind(x, y = y), ...)
  list(
    coefficients = unname(t(matrix(fit$coefficients, ncol = fit$ncomp))),
    scores = matrix(fit$scores, ncol = fit$ncomp),
    loadings = matrix(fit$loadings, ncol = fit$ncomp),
    explained_variance = unname(pls::explvar(fit)),
    predictions = matrix(predict(fit, new_x), ncol = fit$ncomp)
  )
}

plsda_fit <- function(x, y, new_x, ...) {
  columns <- function(frame) model.matrix(~ ., frame)[, -1, drop = FALSE]
  fit <- caret::plsda(columns(x), y, ...)
  list(
    coefficients = unname(aperm(fit$coefficients, c(3, 1, 2))),
    probabilities = matrix(predict(fit, columns(new_x), type = "prob"), nrow(new_x)),
    labels = predict(fit, columns(new_x))
  )
}

if (sys.nframe() == 0L) {
  print(plsr_fit(mtcars[-1], mtcars$mpg, mtcars[1:3, -1], ncomp = 2)$predictions)
  print(table(plsda_fit(iris[1:4], iris$Species, iris[1:4], ncomp = 3)$labels, iris$Species))
}
