# lm and glm from a formula. `weights` is a vector or NULL.

plain <- function(table) as.data.frame(table)

fit_model <- function(formula, data, family = NULL, link = NULL, weights = NULL, ...) {
  arguments <- list(as.formula(formula), data = data, weights = weights, ...)
  if (is.null(family)) return(do.call("lm", arguments))
  do.call("glm", c(arguments, list(family = do.call(family, as.list(link)))))
}

design <- function(formula, data) {
  fit <- fit_model(formula, data)
  list(labels = labels(terms(fit)), matrix = model.matrix(fit), aliased = unname(is.na(coef(fit))))
}

linear_model <- function(formula, data, new_data, level = 0.95, ...) {
  fit <- fit_model(formula, data, ...)
  s <- summary(fit)
  predicted <- predict(fit, new_data, interval = "confidence", level = level, se.fit = TRUE)
  list(coefficients = coef(fit), table = plain(coef(s)), vcov = vcov(fit), sigma = s$sigma,
       r_squared = c(s$r.squared, s$adj.r.squared), f = unname(s$fstatistic),
       df_residual = fit$df.residual, deviance = deviance(fit), aic = AIC(fit), bic = BIC(fit),
       residuals = unname(residuals(fit)), confint = confint(fit, level = level),
       anova = plain(anova(fit)), terms = rownames(anova(fit)),
       confidence = predicted$fit, se_fit = unname(predicted$se.fit),
       prediction = predict(fit, new_data, interval = "prediction", level = level))
}

generalised_model <- function(formula, data, new_data, ...) {
  fit <- fit_model(formula, data, ...)
  s <- summary(fit)
  predicted <- predict(fit, new_data, type = "response", se.fit = TRUE)
  list(coefficients = coef(fit), table = plain(coef(s)), dispersion = s$dispersion,
       deviances = c(fit$deviance, fit$null.deviance), df = c(fit$df.residual, fit$df.null),
       aic = as.numeric(AIC(fit)), bic = as.numeric(BIC(fit)), iterations = fit$iter,
       residuals = unname(residuals(fit)), pearson = unname(residuals(fit, "pearson")),
       anova = plain(anova(fit)), link = unname(predict(fit, new_data)),
       response = unname(predicted$fit), se_fit = unname(predicted$se.fit))
}

# NULL if R refuses the model.
fit_quality <- function(...) {
  fit <- tryCatch(fit_model(...), error = function(e) NULL)
  if (is.null(fit)) return(NULL)
  mu <- unname(fitted(fit))
  perfect <- fit$df.residual == 0 || deviance(fit) < 1e-16 * sum(mu^2)
  separated <- inherits(fit, "glm") && min(mu, 1 - mu) < 1e-7
  list(fitted = mu, rank = fit$rank, undetermined = perfect || separated)
}

intervals <- function(formula, data, level = 0.95, ...) {
  fit <- fit_model(formula, data, ...)
  list(profile = suppressMessages(confint(fit, level = level)),
       wald = confint.default(fit, level = level))
}

compare_models <- function(formulas, data, test, ...) {
  fits <- lapply(unname(formulas), fit_model, data = data, ...)
  list(table = plain(do.call(anova, c(fits, test = test))))
}

single_terms <- function(formula, data, scope, test, k = 2, ...) {
  fit <- fit_model(formula, data, ...)
  added <- add1(fit, as.formula(scope), test = test, k = k)
  dropped <- drop1(fit, test = test, k = k)
  list(added = plain(added), dropped = plain(dropped), terms = c(rownames(added), rownames(dropped)))
}

stepwise <- function(formula, data, scope = NULL, direction = NULL, k = 2, ...) {
  arguments <- list(fit_model(formula, data, ...), k = k, trace = 0)
  if (length(scope)) arguments$scope <- lapply(scope, as.formula)
  arguments$direction <- direction
  fit <- do.call(step, arguments)
  path <- fit$anova
  # A step's Deviance is a difference of two Resid. Dev, and carries rounding error of their size.
  list(steps = as.character(path$Step), path = path[c("Df", "Resid. Df", "AIC")],
       deviances = cbind(path$Deviance, path$`Resid. Dev`), coefficients = coef(fit))
}

# Drop the least significant term if p > leave; failing that, add the most significant if p < enter.
by_p_value <- function(formula, data, scope, direction, test, enter = 0.05, leave = 0.05, ...) {
  fit <- fit_model(formula, data, ...)
  scope <- update(formula(fit), scope)
  p_values <- function(table) setNames(table[[ncol(table)]], rownames(table))[-1]
  steps <- ""
  repeat {
    move <- NULL
    if (direction != "forward" && length(drop.scope(fit))) {
      p <- p_values(drop1(fit, test = test))
      if (max(p) > leave) move <- paste("-", names(which.max(p)))
    }
    if (is.null(move) && direction != "backward" && length(add.scope(fit, scope))) {
      p <- p_values(add1(fit, scope, test = test))
      if (min(p) < enter) move <- paste("+", names(which.min(p)))
    }
    if (is.null(move)) return(list(steps = steps, coefficients = coef(fit)))
    fit <- update(fit, paste("~ .", move))
    steps <- c(steps, move)
  }
}

if (sys.nframe() == 0L) {
  print(linear_model("mpg ~ poly(wt, 2) + factor(cyl)", mtcars, mtcars[1:3, ])$table)
}
