# Principal components, and regression on them.

components <- function(x, new_x, scale = FALSE, rank = NULL, ...) {
  pca <- prcomp(x, scale. = scale, rank. = rank, ...)
  list(sdev = pca$sdev, rotation = pca$rotation, scores = pca$x,
       importance = unname(summary(pca)$importance), new_scores = predict(pca, new_x))
}

# `ncomp` is a count, or the numbers of the components.
logistic_pcr <- function(x, y, new_x, ncomp, scale = FALSE, weights = NULL) {
  pca <- prcomp(model.matrix(~ ., x)[, -1], scale. = scale)
  used <- if (length(ncomp) == 1) seq_len(ncomp) else ncomp
  scores <- data.frame(pca$x[, used, drop = FALSE], y = factor(y))
  fit <- glm(y ~ ., binomial, scores, weights = weights)
  new_scores <- data.frame(predict(pca, model.matrix(~ ., new_x)[, -1]))
  probability <- unname(predict(fit, new_scores, type = "response"))
  list(table = coef(summary(fit)), deviance = fit$deviance, null_deviance = fit$null.deviance,
       aic = fit$aic, df = c(fit$df.residual, fit$df.null), iterations = fit$iter,
       probability = probability, labels = levels(scores$y)[1 + (probability > 0.5)])
}

linear_pcr <- function(x, y, new_x, ...) {
  fit <- pls::pcr(y ~ ., data = cbind(x, y = y), ...)
  list(coefficients = unname(fit$coefficients[, 1, ]), explained = as.vector(pls::explvar(fit)),
       predictions = unname(predict(fit, new_x)[, 1, ]))
}

if (sys.nframe() == 0L) {
  print(logistic_pcr(mtcars[2:7], mtcars$am, mtcars[2:7], ncomp = 1, scale = TRUE)$table)
}
