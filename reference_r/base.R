# What every model takes from base R.

summaries <- function(x) {
  scaled <- scale(x)
  list(
    sum = apply(x, 2, sum),
    mean = apply(x, 2, mean),
    sd = apply(x, 2, sd),
    centres = attr(scaled, "scaled:center"),
    scales = attr(scaled, "scaled:scale"),
    quantiles = quantile(x[, 1], 0:10 / 10, names = FALSE),
    labels = as.character(x[1, ])
  )
}

level_order <- function(labels, locale) {
  # ICU is asked directly, so that the locale need not be installed. Setting LC_COLLATE resets it.
  on.exit(Sys.setlocale("LC_COLLATE", Sys.getlocale("LC_COLLATE")))
  icuSetCollate(locale = if (locale == "C") "ASCII" else locale)
  list(levels = levels(factor(labels)))
}

design <- function(x) list(design = model.matrix(~ ., x)[, -1])

if (sys.nframe() == 0L) print(head(design(esoph)$design))
