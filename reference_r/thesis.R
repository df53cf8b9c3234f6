# The thesis's analysis in R. `run_recipe` takes a recipe's name and one data set: predictors x, and
# y with 1 for the disease. It returns the recipe's quantities under the names that the claims use.

run_recipe <- function(recipe, data, x, y, seed = 1, networks = 5) {
  set.seed(218, sample.kind = "Rejection")
  train <- sample(nrow(x), c(breast = 478, heart = 198, prostate = 64)[[data]])
  d <- list(name = data, all_x = x, x = x[train, ], y = factor(y[train]),
            test_x = x[-train, ], test_y = factor(y[-train]))
  suppressWarnings(switch(recipe,
    correlations = correlations(d),
    pca = pca(d),
    pcr = pcr(d),
    ridge = penalised(d, alpha = 0),
    lasso = penalised(d, alpha = 1),
    ridge_at_other_lambda = ridge_at_other_lambda(d),
    gaussian_ridge = gaussian_fit(d, alpha = 0, point = 60),
    gaussian_lasso = gaussian_fit(d, alpha = 1, point = 16),
    elastic_net = standardised(d, method = "glmnet", tuneLength = 10),
    pls = standardised(d, method = "pls", tuneLength = 16),
    mars = mars(d, sizes = 10),
    mars_coarse = mars(d, sizes = 5),
    svm = svm(d),
    svm_search = svm_search(d, seed),
    forest = forest(d, seed),
    forest_search = forest_search(d, seed),
    boosting = boosting(d, seed),
    network = network(d, seed, networks),
    network_errors = network_errors(d),
    stop("no recipe is called ", recipe)
  ))
}

labelled <- function(prefix, values) setNames(as.list(values), paste(prefix, names(values)))

scores_on_test <- function(d, predicted) {
  matrix <- caret::confusionMatrix(factor(predicted, 0:1), d$test_y, positive = "1")
  as.list(setNames(
    c(matrix$overall[c("Accuracy", "AccuracyLower", "AccuracyUpper")], matrix$byClass[1:4]),
    c("accuracy", "lower", "upper", "sensitivity", "specificity",
      "positive predictive value", "negative predictive value")
  ))
}

listed <- function(names) paste(names, collapse = ", ")

leaders <- function(importance) {
  ranked <- names(importance)[order(-importance)]
  list(`most important` = ranked[1], `top three` = listed(head(ranked, 3)),
       `least important` = tail(ranked, 1))
}

correlations <- function(d) {
  matrix <- cor(d$all_x)
  pairs <- replace(matrix, upper.tri(matrix, diag = TRUE), NA)
  nine <- head(seq_len(ncol(pairs)), 9)
  c(list(smallest = min(pairs, na.rm = TRUE), largest = max(pairs, na.rm = TRUE),
         `largest among the first nine` = max(pairs[nine, nine], na.rm = TRUE)),
    if (d$name == "breast") {
      c(labelled("Cell.size with", matrix[, "Cell.size"]),
        list(`never above 0.5` = listed(colnames(matrix)[colSums(matrix > 0.5) == 1])))
    })
}

pca <- function(d) {
  table <- summary(prcomp(d$all_x, scale. = TRUE))$importance
  c(list(components = ncol(table), `columns with the response` = ncol(d$all_x) + 1L),
    labelled("sd", table[1, ]), labelled("share", table[2, ]), labelled("total", table[3, ]))
}

pcr <- function(d) {
  components <- list(breast = 1:3, heart = c(1:5, 7:8), prostate = 1:4)[[d$name]]
  pca <- prcomp(d$x, scale. = TRUE)
  fit <- glm(y ~ ., binomial, data.frame(pca$x[, components], y = d$y))
  table <- coef(summary(fit))
  p <- table[, 4]
  stars <- setNames(strrep("*", (p <= 0.05) + (p <= 0.01) + (p <= 0.001)), names(p))
  c(scores_on_test(d, as.integer(predict(fit, data.frame(predict(pca, d$test_x))) > 0)),
    list(components = length(components),
         `null deviance` = fit$null.deviance, `null df` = fit$df.null, deviance = fit$deviance,
         df = fit$df.residual, AIC = fit$aic, `not significant` = listed(names(p)[p >= 0.05])),
    labelled("estimate", table[, 1]), labelled("error", table[, 2]), labelled("z", table[, 3]),
    labelled("p", p), labelled("stars", stars),
    labelled("reversed estimate", -table[-1, 1]), labelled("reversed z", -table[-1, 3]))
}

coefficients_at <- function(fit, lambda) {
  beta <- coef(fit, s = lambda)[-1, 1]
  c(labelled("coefficient", beta), leaders(abs(beta))["top three"],
    list(kept = sum(beta != 0), dropped = listed(names(beta)[beta == 0])))
}

logistic_path <- function(d, ...) glmnet::glmnet(as.matrix(d$x), d$y, family = "binomial", ...)

scores_at <- function(d, fit, lambda) {
  scores_on_test(d, predict(fit, as.matrix(d$test_x), s = lambda, type = "class"))
}

# Ridge and then the lasso continue the stream that drew the split.
penalised <- function(d, alpha) {
  measure <- if (d$name == "breast") "class" else "deviance"
  for (each in 0:alpha) {
    search <- glmnet::cv.glmnet(as.matrix(d$x), d$y, family = "binomial", alpha = each,
                                type.measure = measure)
  }
  lambda <- search$lambda.1se
  path <- search$glmnet.fit
  fit <- if (d$name == "breast") logistic_path(d, alpha = alpha, lambda = lambda) else path
  explaining <- path$df[path$dev.ratio >= 0.8]
  c(scores_at(d, fit, lambda), coefficients_at(fit, lambda), list(lambda = lambda),
    if (length(explaining)) list(`kept to explain 80%` = explaining[1]))
}

ridge_at_other_lambda <- function(d) {
  lambda <- logistic_path(d, alpha = 0)$lambda[90]
  c(list(lambda = lambda), coefficients_at(logistic_path(d, alpha = 0, lambda = lambda), lambda))
}

gaussian_fit <- function(d, alpha, point) {
  path <- glmnet::glmnet(as.matrix(d$x), as.numeric(d$y == 1), alpha = alpha)
  lambda <- path$lambda[point]
  c(scores_at(d, logistic_path(d, alpha = alpha, lambda = lambda), lambda),
    coefficients_at(path, lambda), list(lambda = lambda))
}

tuned <- function(d, ...) {
  fit <- caret::train(d$x, d$y, trControl = caret::trainControl("cv", number = 10), ...)
  table <- caret::varImp(fit, scale = FALSE)$importance
  importance <- setNames(table[[1]], rownames(table))
  c(scores_on_test(d, predict(fit, d$test_x)), leaders(importance), as.list(fit$bestTune),
    list(`cv accuracy` = max(fit$results$Accuracy)),
    if (fit$method == "earth") list(used = listed(names(importance)[importance > 0])))
}

standardised <- function(d, ...) {
  set.seed(123)
  tuned(d, preProcess = c("zv", "center", "scale"), ...)
}

mars <- function(d, sizes) {
  set.seed(123)
  tuned(d, method = "earth",
        tuneGrid = expand.grid(degree = 1:3, nprune = floor(seq(2, 100, length.out = sizes))))
}

radial <- function(d, ...) tuned(d, method = "svmRadial", preProcess = c("center", "scale"), ...)

svm <- function(d) {
  if (d$name == "heart") return(svm_search(d, 1854))
  printed <- list(breast = data.frame(sigma = 0.02257, C = 0.5),
                  prostate = data.frame(sigma = 0.1215503, C = 2))
  set.seed(123)
  radial(d, tuneGrid = printed[[d$name]])
}

svm_search <- function(d, seed) {
  set.seed(seed)
  if (d$name != "breast") return(radial(d, tuneLength = 10))
  grid <- expand.grid(sigma = unname(kernlab::sigest(as.matrix(d$x))), C = 2^(-2:7))
  radial(d, tuneGrid = grid)
}

forest <- function(d, seed) {
  size <- list(breast = c(3, 500), heart = c(6, 500), prostate = c(3, 36))[[d$name]]
  set.seed(seed)
  fit <- randomForest::randomForest(d$x, d$y, mtry = size[1], ntree = size[2])
  c(scores_on_test(d, predict(fit, d$test_x)), leaders(fit$importance[, "MeanDecreaseGini"]))
}

forest_search <- function(d, seed) {
  oob <- function(mtry, ntree) {
    randomForest::randomForest(d$x, d$y, mtry = mtry, ntree = ntree)$err.rate[, "OOB"]
  }
  set.seed(seed)
  if (d$name == "prostate") return(list(`best ntree` = which.min(oob(3, 500))))
  list(`best mtry` = which.min(sapply(seq_along(d$x), function(mtry) oob(mtry, 1000)[[1000]])))
}

boosting <- function(d, seed) {
  options <- list(breast = list(n.trees = 1000, interaction.depth = 3),
                  heart = list(n.trees = 10000, shrinkage = 0.01),
                  prostate = list(n.trees = 1000))[[d$name]]
  printed <- c(breast = 120, heart = 915, prostate = 483)[[d$name]]
  arguments <- list(y ~ ., "bernoulli", cbind(d$x, y = as.numeric(d$y == 1)),
                    cv.folds = 10, n.cores = 1)
  set.seed(seed)
  # With n.cores = 1, gbm prints each fold's number.
  utils::capture.output(fit <- suppressMessages(do.call(gbm::gbm, c(arguments, options))))
  c(scores_on_test(d, as.integer(predict(fit, d$test_x, n.trees = printed) > 0)),
    leaders(gbm::relative.influence(fit, printed)),
    list(`best iteration` = which.min(fit$cv.error)))
}

# The first `count` rows of the table of networks. Call start_h2o() from h2o.R first.
network <- function(d, seed, count) {
  row <- function(activation, epochs, hidden, input_dropout_ratio, l1, l2) as.list(environment())
  rows <- list(
    breast = list(row("Maxout", 100, c(9, 3, 2), 0.05, 8e-5, 4e-5),
                  row("Maxout", 100, c(5, 5, 2), 0, 9e-5, 8e-5),
                  row("Maxout", 100, c(9, 2), 0, 2e-5, 1e-2),
                  row("Maxout", 50, c(9, 3, 2), 0, 3e-5, 5e-5),
                  row("Maxout", 100, c(9, 2), 0, 9e-5, 2e-2)),
    heart = list(row("Maxout", 100, c(14, 3, 2), 0, 9.4e-5, 8e-5),
                 row("Maxout", 100, c(14, 3, 2), 0, 3.5e-5, 9e-5),
                 row("Maxout", 100, c(14, 3, 2), 0.05, 1.2e-5, 9e-5),
                 row("Maxout", 100, c(14, 2), 0.05, 1.5e-5, 1e-2),
                 row("Rectifier", 100, c(14, 3, 2), 0, 3.1e-5, 8e-5)),
    prostate = list(row("Tanh", 100, c(8, 2, 2), 0, 1e-6, 7.7e-5),
                    row("Tanh", 50, c(5, 5, 2), 0, 2.1e-5, 9.5e-5),
                    row("Tanh", 100, c(8, 3, 2), 0.05, 7.3e-5, 7.4e-5),
                    row("Tanh", 100, c(8, 5, 2), 0.05, 4e-6, 8.9e-5),
                    row("Maxout", 100, c(8, 5, 2), 0, 9.4e-5, 7.8e-5))
  )[[d$name]][seq_len(count)]
  shared <- list(y = "y", training_frame = h2o::as.h2o(cbind(d$x, y = d$y)), seed = seed,
                 reproducible = TRUE, stopping_rounds = 0, classification_stop = -1,
                 overwrite_with_best_model = FALSE, quiet_mode = TRUE)
  fits <- lapply(rows, function(options) do.call(h2o::h2o.deeplearning, c(shared, options)))
  errors <- sapply(fits, function(fit) h2o::h2o.confusionMatrix(fit)["Totals", "Error"])
  predicted <- as.data.frame(h2o::h2o.predict(fits[[1]], h2o::as.h2o(d$test_x)))$predict
  importance <- h2o::h2o.varimp(fits[[1]])
  c(scores_on_test(d, predicted), labelled("error", setNames(errors, seq_len(count))),
    if (rows[[1]]$activation != "Maxout") {
      leaders(setNames(importance$relative_importance, importance$variable))
    })
}

# The scores of any model with the false alarms and missed cases that the network's row implies.
network_errors <- function(d) {
  counts <- list(breast = c(4, 1), heart = c(6, 10), prostate = c(2, 1))[[d$name]]
  wrong <- c(head(which(d$test_y == 0), counts[1]), head(which(d$test_y == 1), counts[2]))
  scores_on_test(d, as.integer(xor(d$test_y == 1, seq_along(d$test_y) %in% wrong)))
}

if (sys.nframe() == 0L) {
  data(BreastCancer, package = "mlbench")
  complete <- na.omit(BreastCancer)
  x <- data.frame(lapply(complete[2:10], function(column) as.numeric(as.character(column))))
  str(run_recipe("lasso", "breast", x, as.integer(complete$Class == "malignant")))
}
