# Support vector machines: e1071's svm and tune, and kernlab's ksvm.
# A factor y gives a classifier, and a numeric y a regression.

svm_fit <- function(x, y, new_x, seed, sample_kind = "Rejection", probability = FALSE,
                    class_weights = NULL, ...) {
  set.seed(seed, sample.kind = sample_kind)
  fit <- e1071::svm(y ~ ., cbind(x, y = y), probability = probability,
                    class.weights = unlist(class_weights), ...)
  result <- list(random_seed = .Random.seed, support = sort(fit$index),
                 predictions = unname(predict(fit, new_x)))
  if (is.factor(y)) {
    decisions <- attr(predict(fit, new_x, decision.values = TRUE), "decision.values")
    result$decision_values <- unname(decisions)
  }
  if (probability) {
    probabilities <- attr(predict(fit, new_x, probability = TRUE), "probabilities")
    result$probabilities <- unname(probabilities[, levels(y)])
  }
  result
}

svm_tune <- function(x, y, new_x, seed, ranges, cross = 10, sample_kind = "Rejection", ...) {
  set.seed(seed, sample.kind = sample_kind)
  tuned <- e1071::tune(e1071::svm, y ~ ., data = cbind(x, y = y), ranges = ranges,
                       tunecontrol = e1071::tune.control(cross = cross), ...)
  list(
    random_seed = .Random.seed,
    training_rows = unlist(tuned$train.ind, use.names = FALSE),
    error = tuned$performances$error,
    dispersion = tuned$performances$dispersion,
    best = as.list(tuned$best.parameters),
    predictions = unname(predict(tuned$best.model, new_x))
  )
}

ksvm_fit <- function(x, y, new_x, seed, sample_kind = "Rejection", prob_model = FALSE, ...) {
  set.seed(seed, sample.kind = sample_kind)
  utils::capture.output(fit <- kernlab::ksvm(y ~ ., cbind(x, y = y), prob.model = prob_model, ...))
  result <- list(random_seed = .Random.seed, support = kernlab::SVindex(fit),
                 predictions = drop(kernlab::predict(fit, new_x)))
  result$sigma <- kernlab::kpar(kernlab::kernelf(fit))$sigma
  if (is.factor(y)) result$decision_values <- kernlab::predict(fit, new_x, type = "decision")
  if (prob_model) {
    result$probabilities <- unname(kernlab::predict(fit, new_x, type = "probabilities"))
  }
  result
}

if (sys.nframe() == 0L) {
  str(svm_fit(iris[1:4], iris$Species, iris[c(1, 71, 134), 1:4], seed = 1, probability = TRUE))
  str(ksvm_fit(iris[1:4], iris$Species, iris[c(1, 71, 134), 1:4], seed = 1))
}
