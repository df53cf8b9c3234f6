# randomForest. A factor y gives a classifier, and a numeric y a regression.

forest_fit <- function(x, y, new_x, seed, sample_kind = "Rejection", n_perm = 1, ...) {
  set.seed(seed, sample.kind = sample_kind)
  fit <- randomForest::randomForest(x, y, nPerm = n_perm, ...)
  result <- list(
    random_seed = .Random.seed,
    trees = trees_of(fit),
    out_of_bag = unname(fit$predicted),
    importance = unname(randomForest::importance(fit, scale = FALSE)),
    importance_sd = unname(fit$importanceSD),
    predictions = unname(predict(fit, new_x))
  )
  if (!is.factor(y)) return(c(result, list(error_curve = fit$mse, rsq = fit$rsq)))
  c(result, list(
    error_curve = unname(fit$err.rate),
    votes = matrix(fit$votes, nrow(x)),
    probabilities = matrix(predict(fit, new_x, type = "prob"), nrow(new_x))
  ))
}

# Every node of every tree, in one table. getTree() fails on a tree that is only a root.
trees_of <- function(fit) {
  forest <- fit$forest
  sizes <- forest$ndbigtree
  nodes <- function(values) matrix(values, ncol = fit$ntree)[cbind(sequence(sizes), tree)]
  tree <- rep(seq_along(sizes), sizes)
  left <- nodes(if (fit$type == "regression") forest$leftDaughter else forest$treemap[, 1, ])
  data.frame(
    tree = tree, node = sequence(sizes), left = left,
    variable = ifelse(left == 0, 0L, nodes(forest$bestvar)),
    split = ifelse(left == 0, 0, nodes(forest$xbestsplit)),
    prediction = nodes(forest$nodepred)
  )
}

# Forests of several sizes, each going on from where the one before left the stream.
chained_forests <- function(x, y, seed, sizes) {
  set.seed(seed)
  fits <- lapply(sizes, function(ntree) randomForest::randomForest(x, y, ntree = ntree))
  list(trees = do.call(rbind, lapply(fits, trees_of)), random_seed = .Random.seed)
}

tune_and_refit <- function(x, y, seed, mtry_start, step_factor, improve) {
  set.seed(seed)
  utils::capture.output(fit <- randomForest::tuneRF(
    x, y, mtry_start, ntreeTry = 20, stepFactor = step_factor, improve = improve,
    trace = FALSE, plot = FALSE, doBest = TRUE
  ))
  list(mtry = fit$mtry, out_of_bag = unname(fit$predicted), random_seed = .Random.seed)
}

quick_order <- function(values) {
  list(order = sort.int(values, method = "quick", index.return = TRUE)$ix)
}

forest_tools <- function(x, y, seed, x_var) {
  set.seed(seed)
  utils::capture.output(tuning <- randomForest::tuneRF(x, y, trace = FALSE, plot = FALSE))
  fit <- randomForest::randomForest(x, y, ntree = 40, importance = TRUE)
  result <- list(random_seed = .Random.seed, mtry = tuning[, 1], error = tuning[, 2])
  dependence <- do.call(randomForest::partialPlot, list(fit, x, x_var, plot = FALSE))
  c(lapply(result, unname), list(
    scaled_importance = unname(randomForest::importance(fit)),
    grid = dependence$x, dependence = dependence$y
  ))
}

# R's forest only votes, so the class shares of each leaf's sample are averaged here.
bagging <- function(x, y, new_x, seed, ntree, nodesize) {
  set.seed(seed)
  fit <- randomForest::randomForest(x, y, ntree = ntree, mtry = ncol(x), nodesize = nodesize,
                                    keep.inbag = TRUE)
  leaves <- function(rows) attr(predict(fit, rows, nodes = TRUE), "nodes")
  old <- leaves(x)
  new <- leaves(new_x)
  shares <- lapply(seq_len(ntree), function(k) {
    counts <- rowsum(fit$inbag[, k] * diag(nlevels(y))[y, ], old[, k])
    prop.table(counts, 1)[as.character(new[, k]), ]
  })
  list(inbag = unname(fit$inbag), probabilities = unname(Reduce(`+`, shares)) / ntree)
}

if (sys.nframe() == 0L) {
  str(forest_fit(iris[1:4], iris$Species, iris[c(1, 71, 134), 1:4], seed = 1, ntree = 20))
}
