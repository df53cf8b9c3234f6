# Gradient boosting with gbm. `options` are further arguments of gbm::gbm.

fit_gbm <- function(x, y, options, weights = NULL) {
  arguments <- list(y ~ ., data = cbind(x, y = y), weights = weights)
  # With n.cores = 1, gbm prints each fold's number.
  utils::capture.output(fit <- suppressMessages(do.call(gbm::gbm, c(arguments, options))))
  fit
}

# pretty.gbm.tree for all trees at once, with the levels that a factor split sends left.
all_nodes <- function(fit) {
  field <- function(k) unlist(lapply(fit$trees, `[[`, k))
  sizes <- vapply(fit$trees, function(tree) length(tree[[1]]), 1L)
  nodes <- data.frame(
    tree = rep(seq_along(sizes), sizes) - 1L, node = sequence(sizes) - 1L,
    split_var = field(1), split_code_pred = field(2), left_node = field(3), right_node = field(4),
    missing_node = field(5), error_reduction = field(6), weight = field(7), prediction = field(8),
    left_levels = ""
  )
  for (i in which(c(0, fit$var.type)[nodes$split_var + 2] > 0)) {
    sides <- fit$c.splits[[nodes$split_code_pred[i] + 1]]
    levels <- fit$var.levels[[nodes$split_var[i] + 1]]
    nodes$left_levels[i] <- paste(levels[sides == -1], collapse = "|")
    nodes$split_code_pred[i] <- NA
  }
  nodes
}

boost <- function(x, y, new_x, seed, options, weights = NULL, sample_kind = "Rejection") {
  set.seed(seed, sample.kind = sample_kind)
  fit <- fit_gbm(x, y, options, weights)
  result <- list(
    nodes = all_nodes(fit), start = fit$initF, fitted = fit$fit,
    train_error = fit$train.error, oobag_improve = fit$oobag.improve,
    predicted = suppressMessages(predict(fit, new_x, type = "response")),
    staged = unname(predict(fit, new_x, n.trees = c(1, fit$n.trees %/% 2, fit$n.trees))),
    influence = gbm::relative.influence(fit, fit$n.trees - 1),
    random_seed = .Random.seed
  )
  if (fit$train.fraction < 1) {
    result$valid_error <- fit$valid.error
    result$best_test <- gbm::gbm.perf(fit, method = "test", plot.it = FALSE)
  }
  if (fit$cv.folds > 1) {
    result$cv_error <- fit$cv.error
    result$cv_fitted <- fit$cv.fitted
    result$best_cv <- gbm::gbm.perf(fit, method = "cv", plot.it = FALSE)
  }
  result
}

# `variables` is a list of sets of names to show partial dependence on.
interpret <- function(x, y, seed, options, variables, n_trees, type) {
  set.seed(seed)
  fit <- fit_gbm(x, y, options)
  influence <- summary(fit, n.trees = n_trees, plotit = FALSE)
  list(
    summary = setNames(influence$rel.inf, influence$var),
    scaled = gbm::relative.influence(fit, n_trees, scale. = TRUE),
    dependence = lapply(variables, function(names) {
      plot(fit, names, n_trees, continuous.resolution = 12, return.grid = TRUE, type = type)
    })
  )
}

choose_out_of_bag <- function(x, y, seed, options) {
  set.seed(seed)
  best <- suppressMessages(gbm::gbm.perf(fit_gbm(x, y, options), plot.it = FALSE))
  list(best = as.integer(best), smoothed = unname(attr(best, "smoother")$fitted))
}

# The second fit continues the first one's random stream.
boost_twice <- function(x, y, new_x, seed, options, weights, sample_kind) {
  result <- boost(x, y, new_x, seed, options, weights, sample_kind)
  options$cv.folds <- 0
  result$next_fitted <- fit_gbm(x, y, options, weights)$fit
  result$next_random_seed <- .Random.seed
  result
}

if (sys.nframe() == 0L) {
  options <- list(distribution = "gaussian", n.minobsinnode = 3, cv.folds = 3, n.cores = 1)
  str(boost(mtcars[-1], mtcars$mpg, mtcars[1:3, -1], seed = 1, options = options))
}
