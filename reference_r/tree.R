# Classification and regression trees with the tree package.

# cv.tree calls its pruning function by name, so the package must be attached. It also evaluates
# its further arguments out of their scope, hence do.call.
library(tree)

grow <- function(x, y, weights, split = "deviance", ...) {
  # R only estimates the room for nodes, and "tree is too big" can crash it later.
  control <- modifyList(tree.control(nrow(x), ...), list(nmax = 2 * nrow(x) + 1))
  data <- cbind(x, y = y)
  # With the model frame kept, cv.tree need not look for the data again.
  do.call(tree, list(y ~ ., data, weights, control = control, split = split, model = TRUE))
}

node_table <- function(fit) {
  frame <- fit$frame
  data.frame(
    node = as.numeric(rownames(frame)), var = as.character(frame$var), n = frame$n,
    dev = frame$dev, yval = frame$yval, cutleft = frame$splits[, 1], cutright = frame$splits[, 2],
    row.names = NULL
  )
}

sequence_table <- function(sequence) as.data.frame(sequence[c("size", "dev", "k")])

tree_fit <- function(x, y, new_x, seed, weights = NULL, sample_kind = "Rejection", ...) {
  fit <- grow(x, y, weights, ...)
  set.seed(seed, sample.kind = sample_kind)
  result <- list(
    nodes = node_table(fit),
    where = unname(predict(fit, new_x, type = "where")),
    predicted = unname(predict(fit, new_x))
  )
  if (is.factor(y)) result$labels <- predict(fit, new_x, type = "class")
  c(result, list(random_seed = .Random.seed))
}

tree_prune <- function(x, y, new_x, new_y, best, method = "deviance", weights = NULL, ...) {
  fit <- grow(x, y, weights, ...)
  sequence <- prune.tree(fit, method = method)
  between <- max(sequence$k) / 3
  list(
    training = sequence_table(sequence),
    test = sequence_table(prune.tree(fit, newdata = cbind(new_x, y = new_y), method = method)),
    by_size = node_table(prune.tree(fit, best = best, method = method)),
    by_cost = node_table(prune.tree(fit, k = between, method = method))
  )
}

tree_cv <- function(x, y, seed, K = 10, method = "deviance", weights = NULL,
                    sample_kind = "Rejection", ...) {
  fit <- grow(x, y, weights, ...)
  set.seed(seed, sample.kind = sample_kind)
  first <- do.call(cv.tree, list(fit, K = K, method = method))
  second <- do.call(cv.tree, list(fit, K = K, method = method))
  list(
    size = first$size, k = first$k, dev = first$dev, dev_again = second$dev,
    random_seed = .Random.seed
  )
}

# What cv.tree does, but with room for every node, which cv.tree lacks on some small weighted sets.
tree_cv_by_hand <- function(x, y, seed, K = 10, method = "deviance", weights = NULL,
                            sample_kind = "Rejection", ...) {
  k <- prune.tree(grow(x, y, weights, ...), method = method)$k
  used <- complete.cases(x)
  validate <- function() {
    fold <- replace(integer(nrow(x)), used, sample(K, sum(used), replace = TRUE))
    rowSums(sapply(unique(fold[used]), function(i) {
      fit <- grow(x[fold != i, , drop = FALSE], y[fold != i], weights[fold != i])
      prune.tree(fit, newdata = cbind(x, y = y)[fold == i, ], k = k, method = method)$dev
    }))
  }
  set.seed(seed, sample.kind = sample_kind)
  list(k = k, dev = validate(), dev_again = validate(), random_seed = .Random.seed)
}

if (sys.nframe() == 0L) {
  print(tree_fit(iris[1:4], iris$Species, iris[c(1, 51, 101), 1:4], seed = 1)$nodes)
  print(tree_cv(iris[1:4], iris$Species, seed = 1, method = "misclass")[1:3])
}
