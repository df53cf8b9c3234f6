# A whole analysis on one stream: every step starts where the last one left the generator.

script <- function(x, y, seed, sample_kind, steps, rotate = 0) {
  set.seed(seed, sample.kind = sample_kind)
  fit <- list(
    glmnet = function(x, y) {
      folds <- sample(rep(1:4, length.out = nrow(x)))
      rows <- (seq_along(y) + rotate - 1) %% length(y) + 1  # Changes nothing but rounding.
      glmnet::cv.glmnet(x[rows, ], y[rows], family = "binomial", alpha = 0, foldid = folds[rows])$cvm
    },
    forest = function(x, y) randomForest::randomForest(x, y, ntree = 15)$err.rate[, 1],
    gbm = function(x, y) gbm::gbm.fit(x, as.integer(y) - 1, n.trees = 15, shrinkage = 0.1,
                                      n.minobsinnode = 3, verbose = FALSE)$train.error,
    svm = function(x, y) e1071::svm(x, y, probability = TRUE)$probA,
    ksvm = function(x, y) kernlab::kpar(kernlab::kernelf(kernlab::ksvm(x, y)))$sigma
  )
  results <- lapply(setNames(steps, steps), function(step) {
    rows <- sample(nrow(x), 0.9 * nrow(x))
    unname(fit[[step]](x[rows, ], y[rows]))
  })
  c(results, list(random_seed = .Random.seed))
}

if (sys.nframe() == 0L) {
  str(script(as.matrix(mtcars[1:4]), factor(mtcars$am), 1, "Rejection", c("forest", "svm")))
}
