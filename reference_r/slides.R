# The numbers in Karl Ho's slides, from the ISLR package's own data.

counts <- function() {
  counts <- table(ISLR::Default$student, ISLR::Default$default)
  result <- list("default rate" = sum(counts[, "Yes"]) / sum(counts))
  for (student in rownames(counts)) {
    row <- counts[student, ]
    result[paste0("student ", student, ", default ", names(row))] <- row
    result[paste0("student ", student, ", rate")] <- row[["Yes"]] / sum(row)
  }
  result
}

logistic <- function(formula) {
  table <- coef(summary(glm(formula, data = ISLR::Default, family = binomial)))
  result <- list()
  for (term in rownames(table)) {
    result[paste(term, c("estimate", "error", "z", "p"))] <- table[term, ]
    if (table[term, 4] < 2e-16) result[paste(term, "p")] <- "<2e-16"
  }
  result
}

logistic_balance <- function() logistic(default ~ balance)

logistic_student <- function() logistic(default ~ student)

logistic_all <- function() logistic(default ~ balance + income + student)

discriminant <- function() {
  fit <- MASS::lda(default ~ balance + student, data = ISLR::Default)
  counts <- table(predict(fit, ISLR::Default)$class, ISLR::Default$default)
  list(
    "false alarms" = counts["Yes", "No"],
    missed = counts["No", "Yes"],
    found = counts["Yes", "Yes"],
    defaulters = sum(counts[, "Yes"]),
    others = sum(counts[, "No"]),
    rows = sum(counts),
    error = 1 - sum(diag(counts)) / sum(counts),
    sensitivity = counts["Yes", "Yes"] / sum(counts[, "Yes"]),
    specificity = counts["No", "No"] / sum(counts[, "No"])
  )
}

salary_tree <- function() {
  fit <- tree::tree(log(Salary) ~ Years + Hits, data = ISLR::Hitters)
  splits <- subset(tree::prune.tree(fit, best = 3)$frame, var != "<leaf>")
  variables <- as.character(splits$var)
  cuts <- as.numeric(sub("<", "", splits$splits[, "cutleft"]))
  list(
    "first variable" = variables[1], "first cut" = cuts[1],
    "second variable" = variables[2], "second cut" = cuts[2]
  )
}

selection <- function(seed) {
  set.seed(seed)
  noise <- matrix(rnorm(50 * 5000), 50)
  labels <- rep_len(0:1, 50)
  folds <- rep_len(1:5, 50)
  most_correlated <- function(rows) sort(order(-abs(cor(noise[rows, ], labels[rows])))[1:100])
  error <- function(choose) {
    mistakes <- sapply(1:5, function(fold) {
      train <- folds != fold
      x <- noise[, choose(train)]
      ridge <- glmnet::glmnet(x[train, ], labels[train], "binomial", alpha = 0, lambda = 1)
      sum(predict(ridge, x[!train, ], type = "class") != labels[!train])
    })
    sum(mistakes) / 50
  }
  list(outside = error(function(rows) most_correlated(1:50)), inside = error(most_correlated))
}

odds <- function() list(odds = as.character(MASS::fractions(0.2 / (1 - 0.2))), e = exp(1))

safest_share <- function(v) (v[2, 2] - v[1, 2]) / (v[1, 1] + v[2, 2] - 2 * v[1, 2])

population <- function() list(share = safest_share(rbind(c(1, 0.5), c(0.5, 1.25))))

bootstrap <- function(seed) {
  set.seed(seed)
  estimate <- function(returns, rows) safest_share(var(returns[rows, ]))
  shares <- boot::boot(ISLR::Portfolio, estimate, R = 1000)$t[, 1]
  ends <- quantile(shares, c(0.05, 0.95), names = FALSE)
  list("standard error" = sd(shares), "5% quantile" = ends[1], "95% quantile" = ends[2])
}

if (sys.nframe() == 0L) {
  str(c(logistic_balance(), discriminant(), salary_tree(), bootstrap(seed = 1)))
}
