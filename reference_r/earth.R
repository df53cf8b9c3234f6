# Multivariate adaptive regression splines with the earth package.

# earth finds its contrasts for a factor response by name, so the package must be attached.
suppressPackageStartupMessages(library(earth))

# A factor response gets the binomial refit.
mars <- function(x, y, maxit = 25, ...) {
  glm <- if (is.factor(y)) list(family = binomial, maxit = maxit)
  earth(x, y, glm = glm, ...)
}

describe <- function(fit, new_x) {
  importance <- unclass(evimp(fit, trim = FALSE))
  result <- list(
    terms = rownames(fit$dirs), dirs = unname(fit$dirs), cuts = unname(fit$cuts),
    termcond = fit$termcond, prune_terms = fit$prune.terms, selected = fit$selected.terms,
    rss_per_subset = fit$rss.per.subset, gcv_per_subset = fit$gcv.per.subset,
    coefficients = unname(fit$coefficients), rsq = fit$rsq, grsq = fit$grsq,
    importance = data.frame(
      predictor = sub("-unused$", "", rownames(importance)),
      importance[, c("used", "nsubsets", "gcv", "rss"), drop = FALSE], row.names = NULL
    ),
    fitted = unname(fit$fitted.values), predicted = unname(predict(fit, new_x, type = "earth"))
  )
  if (is.null(fit$glm.list)) return(result)
  c(result, list(
    glm_coefficients = unname(fit$glm.coefficients),
    fitted_probabilities = unname(predict(fit, type = "response")),
    log_odds = unname(predict(fit, new_x, type = "link")),
    labels = as.character(predict(fit, new_x, type = "class"))
  ))
}

earth_fit <- function(x, y, new_x, seed, ...) {
  set.seed(seed)
  c(describe(mars(x, y, ...), new_x), list(random_seed = .Random.seed))
}

if (sys.nframe() == 0L) {
  print(earth_fit(trees[1:2], trees$Volume, trees[1:3, 1:2], seed = 1)[c("terms", "predicted")])
}
