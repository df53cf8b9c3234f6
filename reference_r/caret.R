# caret: train, its folds and partitions, and confusionMatrix.

train_fit <- function(x, y, new_x, seed, method, sample_kind = "Rejection", interface = "formula",
                      weights = NULL, method_options = list(), pre_process = NULL,
                      pre_proc_options = list(), metric = if (is.factor(y)) "Accuracy" else "RMSE",
                      tune_grid = NULL, tune_length = 3, resampling = "cv", number = 10,
                      repeats = NA, p = 0.75, index = NULL, class_probs = FALSE,
                      selection_function = "best", importance = TRUE) {
  summary <- switch(metric, ROC = , Sens = , Spec = caret::twoClassSummary,
                    logLoss = caret::mnLogLoss, caret::defaultSummary)
  class_probs <- class_probs || metric %in% c("ROC", "Sens", "Spec", "logLoss")
  control <- caret::trainControl(
    method = resampling, number = number, repeats = repeats, p = p,
    index = if (!is.null(index)) lapply(index, function(rows) rows + 1L),
    classProbs = class_probs, summaryFunction = summary, selectionFunction = selection_function
  )
  names(pre_proc_options) <- gsub("_(.)", "\\U\\1", names(pre_proc_options), perl = TRUE)
  control$preProcOptions[names(pre_proc_options)] <- pre_proc_options
  if (!is.null(tune_grid)) {
    tune_grid <- if (is.data.frame(tune_grid)) tune_grid else expand.grid(tune_grid)
    names(tune_grid) <- chartr("_", ".", names(tune_grid))
  }
  # caret looks for some of these packages' functions on the search path.
  if (method %in% c("earth", "gbm")) library(method, character.only = TRUE)
  if (method == "gbm") method_options$verbose <- FALSE
  has_probabilities <- is.factor(y) && (class_probs || !startsWith(method, "svm"))
  if (method == "pcr" && is.factor(y)) method <- logistic_pcr
  data <- if (interface == "xy") list(x, y) else list(y ~ ., cbind(x, y = y))

  suppressWarnings(set.seed(seed, sample.kind = sample_kind))
  fit <- do.call(caret::train, c(data, method_options, list(
    method = method, weights = weights, preProcess = pre_process, metric = metric,
    tuneGrid = tune_grid, tuneLength = tune_length, trControl = control
  )))
  result <- list(
    random_seed = .Random.seed,
    training_rows = unlist(fit$control$index, use.names = FALSE),
    results = snake_case(fit$results),
    best_row = which(rownames(fit$results) == rownames(fit$bestTune)),
    predictions = unname(predict(fit, new_x))
  )
  if (has_probabilities) {
    result$probabilities <- unname(as.matrix(predict(fit, new_x, type = "prob")))
  }
  if (importance) {
    table <- caret::varImp(fit, scale = FALSE)$importance
    result$importance <- unname(as.matrix(table))[, if (nlevels(y) > 2) TRUE else 1]
    result$important <- gsub("[`\\]", "", rownames(table))
  }
  result
}

# The tuning table under Python's names, without the column that stands for "no parameter".
snake_case <- function(results) {
  results <- results[names(results) != "parameter"]
  data.frame(setNames(results, chartr(".", "_", names(results))), row.names = NULL)
}

# Logistic regression on principal components, as a custom model: caret has none.
logistic_pcr <- list(
  library = NULL,
  type = "Classification",
  parameters = data.frame(parameter = "ncomp", class = "numeric", label = "Components"),
  grid = function(x, y, len, search) data.frame(ncomp = seq_len(max(1, min(ncol(x) - 1, len)))),
  fit = function(x, y, wts, param, lev, last, classProbs, scale = FALSE) {
    pca <- prcomp(x, scale. = scale, rank. = param$ncomp)
    list(pca = pca, glm = glm(y ~ ., binomial, data.frame(pca$x, y = y)))
  },
  predict = function(modelFit, newdata, submodels = NULL) {
    modelFit$obsLevels[1 + (predict(modelFit$glm, data.frame(predict(modelFit$pca, newdata))) > 0)]
  },
  prob = function(modelFit, newdata, submodels = NULL) {
    second <- predict(modelFit$glm, data.frame(predict(modelFit$pca, newdata)), type = "response")
    setNames(data.frame(1 - second, second), modelFit$obsLevels)
  },
  sort = function(x) x[order(x$ncomp), ]
)

splits <- function(y, seed, k, p, sample_kind = "Rejection") {
  suppressWarnings(set.seed(seed, sample.kind = sample_kind))
  list(
    folds = unname(caret::createFolds(y, k)),
    training = unname(caret::createFolds(y, k, returnTrain = TRUE)),
    partitions = unname(caret::createDataPartition(y, times = 2, p = p)),
    random_seed = .Random.seed
  )
}

confusion <- function(predicted, reference, positive = NULL, prevalence = NULL) {
  found <- caret::confusionMatrix(predicted, reference, positive, prevalence = unlist(prevalence))
  list(
    table = matrix(found$table, nlevels(reference)),
    overall = as.list(found$overall),
    by_class = data.frame(rbind(found$byClass), check.names = FALSE, row.names = NULL)
  )
}

if (sys.nframe() == 0L) {
  fit <- train_fit(iris[1:4], iris$Species, iris[1:4], seed = 123, method = "pls")
  print(fit$results)
  print(confusion(fit$predictions, iris$Species)$table)
}
