# pROC's curve, its area with DeLong's interval, and the confusion matrix at one threshold.

roc_curve <- function(response, predictor, threshold = 0.5, conf_level = 0.95, ...) {
  curve <- pROC::roc(response, predictor, quiet = TRUE, ...)
  counts <- pROC::coords(curve, threshold, input = "threshold", ret = c("tn", "fp", "fn", "tp"))
  list(
    levels = as.character(curve$levels),
    direction = curve$direction,
    thresholds = curve$thresholds,
    sensitivities = curve$sensitivities,
    specificities = curve$specificities,
    auc = as.numeric(curve$auc),
    variance = as.numeric(pROC::var(curve, method = "delong")),
    interval = as.numeric(pROC::ci.auc(curve, conf.level = conf_level))[c(1, 3)],
    best = pROC::coords(curve, "best"),
    counts = as.integer(round(unlist(counts)))
  )
}

if (sys.nframe() == 0L) {
  str(roc_curve(mtcars$am, mtcars$mpg, threshold = 20))
}
