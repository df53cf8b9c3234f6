# The thesis's ten models, each tuned on the training rows of one split.
# Every tune_*() returns its choices, and a function that predicts new rows.

tune_ridge <- function(x, y) by_cv_glmnet(x, y, alpha = 0)

tune_lasso <- function(x, y) by_cv_glmnet(x, y, alpha = 1)

tune_enet <- function(x, y) by_caret(x, y, "glmnet", tuneLength = 10, preProcess = standardise)

tune_pcr <- function(x, y) {
  by_caret(x, y, if (is.factor(y)) logistic_pcr else "pcr", tuneLength = 16, preProcess = standardise)
}

tune_pls <- function(x, y) by_caret(x, y, "pls", tuneLength = 16, preProcess = standardise)

tune_mars <- function(x, y) {
  grid <- expand.grid(degree = 1:3, nprune = floor(seq(2, 100, length.out = 10)))
  by_caret(x, y, "earth", tuneGrid = grid)
}

tune_svm <- function(x, y) {
  tuned <- by_caret(x, y, "svmRadial", tuneLength = 10, preProcess = standardise)
  if (!is.factor(y)) return(tuned)
  # Probabilities cost three more fits, so only the chosen model gets them.
  fit <- kernlab::ksvm(x, y, kpar = tuned$tuning["sigma"], C = tuned$tuning$C, prob.model = TRUE)
  list(tuning = tuned$tuning, predict = function(new_x) list(
    predicted = kernlab::predict(fit, new_x),
    probabilities = kernlab::predict(fit, new_x, type = "probabilities")
  ))
}

tune_rf <- function(x, y) {
  usual <- if (is.factor(y)) floor(sqrt(ncol(x))) else max(ncol(x) %/% 3, 1)
  candidates <- unique(c(max(usual %/% 2, 1), usual, min(2 * usual, ncol(x))))
  fits <- lapply(candidates, function(mtry) randomForest::randomForest(x, y, mtry = mtry))
  errors <- sapply(fits, function(fit) if (is.factor(y)) fit$err.rate[500, 1] else fit$mse[500])
  list(tuning = list(mtry = candidates[which.min(errors)]), predict = function(new_x) {
    fit <- fits[[which.min(errors)]]
    list(predicted = predict(fit, new_x),
         probabilities = if (is.factor(y)) predict(fit, new_x, type = "prob"))
  })
}

tune_gbm <- function(x, y) {
  data <- data.frame(x, y = if (is.factor(y)) as.integer(y) - 1 else y)
  utils::capture.output(fit <- suppressMessages(gbm::gbm(
    y ~ ., distribution = if (is.factor(y)) "bernoulli" else "gaussian", data = data,
    n.trees = 1000, interaction.depth = 3, shrinkage = 0.01,
    n.minobsinnode = min(10, nrow(x) %/% 8), cv.folds = 10, n.cores = 1
  )))
  best <- which.min(fit$cv.error)
  list(tuning = list(n_trees = best), predict = function(new_x) {
    value <- predict(fit, data.frame(new_x), n.trees = best, type = "response")
    if (!is.factor(y)) return(list(predicted = value))
    list(predicted = levels(y)[1 + (value > 0.5)], probabilities = cbind(1 - value, value))
  })
}

tune_network <- function(x, y) {
  fitting <- caret::createDataPartition(y, p = 0.75)[[1]]
  search <- list(strategy = "RandomDiscrete", max_models = 12, seed = sample(1e6, 1))
  networks <- list(
    activation = c("Rectifier", "Maxout", "Tanh"), epochs = c(25, 50),
    hidden = list(c(9, 3, 2), c(5, 5, 2), c(9, 2), 16), input_dropout_ratio = c(0, 0.05),
    l1 = c(0, 1e-5, 1e-4), l2 = c(0, 1e-4, 1e-2)
  )
  upload <- function(table) h2o::as.h2o(table, use_datatable = FALSE)
  data <- data.frame(x, y = y)
  grid <- h2o::h2o.grid(
    "deeplearning", y = "y", training_frame = upload(data[fitting, ]),
    validation_frame = upload(data[-fitting, ]), reproducible = TRUE,
    hyper_params = networks, search_criteria = search
  )
  ranked <- h2o::h2o.getGrid(grid@grid_id, if (is.factor(y)) "logloss" else "mse", FALSE)
  fit <- h2o::h2o.getModel(ranked@model_ids[[1]])
  # h2o overwrites `epochs` with those that it ran.
  list(tuning = fit@allparameters[setdiff(names(networks), "epochs")], predict = function(new_x) {
    table <- as.data.frame(h2o::h2o.predict(fit, upload(data.frame(new_x))))
    list(predicted = table$predict, probabilities = if (is.factor(y)) table[-1])
  })
}

standardise <- c("zv", "center", "scale")

by_cv_glmnet <- function(x, y, alpha) {
  family <- if (!is.factor(y)) "gaussian" else if (nlevels(y) == 2) "binomial" else "multinomial"
  fit <- glmnet::cv.glmnet(x, y, family = family, alpha = alpha)
  list(tuning = list(lambda = fit$lambda.1se), predict = function(new_x) {
    value <- drop(predict(fit, new_x, type = "response"))
    if (!is.factor(y)) return(list(predicted = value))
    list(
      predicted = drop(predict(fit, new_x, type = "class")),
      probabilities = if (family == "binomial") cbind(1 - value, value) else value
    )
  })
}

by_caret <- function(x, y, method, ...) {
  fit <- caret::train(x, y, method, trControl = caret::trainControl("cv", 10), ...)
  list(tuning = as.list(fit$bestTune), predict = function(new_x) list(
    predicted = predict(fit, new_x),
    probabilities = if (is.factor(y)) predict(fit, new_x, type = "prob")
  ))
}

# One model on the split that `seed` gives. x is a data.frame; y is a factor or numeric.
run_model <- function(model, x, y, seed, train_fraction) {
  # Plain names suit every package, and sort alike in every locale.
  x <- model.matrix(~ ., setNames(x, paste0("v", seq_along(x))))[, -1, drop = FALSE]
  dimnames(x) <- list(NULL, paste0("x", seq_len(ncol(x))))
  classes <- levels(y)
  if (is.factor(y)) levels(y) <- sprintf("c%02d", seq_along(classes))

  set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")
  train <- caret::createDataPartition(y, p = train_fraction)[[1]]
  x <- x[, apply(x[train, , drop = FALSE], 2, function(v) max(v) > min(v)), drop = FALSE]
  set.seed(seed)
  tuned <- get(paste0("tune_", model))(x[train, , drop = FALSE], y[train])
  found <- tuned$predict(x[-train, , drop = FALSE])

  result <- list(test_rows = seq_along(y)[-train], tuning = tuned$tuning)
  if (!is.factor(y)) return(c(result, list(predicted = as.vector(found$predicted))))
  c(result, list(
    predicted = classes[match(found$predicted, levels(y))],
    probabilities = matrix(unlist(found$probabilities), ncol = nlevels(y))
  ))
}

score <- function(found, y, positive) {
  observed <- y[found$test_rows]
  if (!is.factor(y)) {
    errors <- observed - found$predicted
    return(c(rmse = sqrt(mean(errors^2)), mae = mean(abs(errors)),
             r_squared = 1 - sum(errors^2) / sum((observed - mean(observed))^2)))
  }
  table <- caret::confusionMatrix(factor(found$predicted, levels(y)), observed, positive)
  if (is.null(positive)) return(setNames(table$overall[1:2], c("accuracy", "kappa")))
  risk <- found$probabilities[, match(positive, levels(y))]
  curve <- pROC::roc(observed == positive, risk, levels = c(FALSE, TRUE), direction = "<")
  setNames(c(table$overall[1], table$byClass[1:2], curve$auc),
           c("accuracy", "sensitivity", "specificity", "auc"))
}

run_study <- function(x, y, models, seeds, train_fraction, positive) {
  if ("network" %in% models) {
    on.exit(stop_h2o())
    start_h2o()
  }
  leaderboard <- NULL
  for (model in models) {
    runs <- lapply(seeds, function(seed) run_model(model, x, y, seed, train_fraction))
    scores <- rowMeans(sapply(runs, score, y, positive))
    leaderboard <- rbind(leaderboard, data.frame(as.list(scores), row.names = model))
    if (model == models[1]) {
      rows <- lapply(runs, `[[`, "test_rows")
      predictions <- data.frame(split = rep(seq_along(seeds), lengths(rows)), position = unlist(rows))
    }
    predicted <- unlist(lapply(runs, `[[`, "predicted"))
    predictions[[model]] <- if (is.factor(y)) match(predicted, levels(y)) else predicted
  }
  list(leaderboard = leaderboard, predictions = predictions)
}

if (sys.nframe() == 0L) {
  print(run_study(mtcars[-1], mtcars$mpg, c("lasso", "rf"), 218, 2 / 3, NULL)$leaderboard)
}
