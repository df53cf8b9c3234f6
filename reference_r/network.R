# h2o's feed-forward network. Call start_h2o() from h2o.R first, and stop_h2o() at the end.
# A factor y gives a classifier, and a numeric y a regression.

network <- function(x, y, new_x, seed, valid_x = NULL, valid_y = NULL, ...) {
  model <- h2o::h2o.deeplearning(
    y = ".y", training_frame = upload(x, y), validation_frame = upload(valid_x, valid_y),
    seed = seed, reproducible = TRUE, export_weights_and_biases = TRUE, ...
  )
  c(parameters_of(model), history_of(model), predictions_of(model, new_x))
}

network_grid <- function(x, y, new_x, hyper_params, search_criteria, sort_by,
                         valid_x = NULL, valid_y = NULL, ...) {
  options <- list(
    "deeplearning", y = ".y", training_frame = upload(x, y), reproducible = TRUE,
    hyper_params = hyper_params, search_criteria = search_criteria, ...
  )
  options$validation_frame <- upload(valid_x, valid_y)
  grid <- do.call(h2o::h2o.grid, options)
  ranked <- h2o::h2o.getGrid(grid@grid_id, sort_by = sort_by, decreasing = FALSE)
  ids <- unlist(ranked@model_ids)
  c(
    list(ranking = as.integer(sub(".*_", "", ids)), scores = ranked@summary_table[[sort_by]]),
    predictions_of(h2o::h2o.getModel(ids[1]), new_x)
  )
}

upload <- function(x, y = NULL) {
  if (is.null(x)) return(NULL)
  x$.y <- y
  h2o::as.h2o(x, use_datatable = FALSE)
}

# as.data.frame() takes several requests, and fails if a column's name holds a quotation mark.
download <- function(frame_id) {
  url <- sprintf(
    "http://127.0.0.1:%d/3/DownloadDataset?frame_id=%s",
    h2o::h2o.getConnection()@port, frame_id
  )
  read.csv(text = rawToChar(RCurl::getBinaryURL(url)), header = FALSE, skip = 1)
}

# Read row by row, an exported layer runs unit, input, channel; only Maxout has two channels.
parameters_of <- function(model) {
  read <- function(frames) unlist(lapply(frames, function(frame) t(download(frame$name))))
  result <- list(weights = as.numeric(read(model@model$weights)), biases = read(model@model$biases))
  # h2o misplaces Maxout's importances: they have a check of their own.
  if (!startsWith(model@allparameters$activation, "Maxout")) {
    result$importances <- importances_of(model)
  }
  result
}

importances_of <- function(model) {
  table <- h2o::h2o.varimp(model)
  table <- table[order(table$variable, method = "radix"), ]
  data.frame(input = table$variable, importance = table$scaled_importance)
}

history_of <- function(model) {
  history <- model@model$scoring_history
  epochs <- as.integer(max(history$epochs))
  # The first row is the untrained network, and the best epoch may be listed again at the end.
  history <- history[1 + seq_len(epochs), ]
  loss <- if (is(model, "H2ORegressionModel")) "_deviance" else "_logloss"
  list(
    epochs = epochs,
    training_loss = history[[paste0("training", loss)]],
    validation_loss = history[[paste0("validation", loss)]]
  )
}

predictions_of <- function(model, new_x) {
  table <- download(h2o::h2o.getId(h2o::h2o.predict(model, upload(new_x))))
  if (is(model, "H2ORegressionModel")) return(list(predictions = table[[1]]))
  list(
    labels = as.character(table[[1]]),
    probabilities = unname(as.matrix(table[-1])),
    threshold = if (is(model, "H2OBinomialModel")) model@model$default_threshold
  )
}

if (sys.nframe() == 0L) {
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  source(file.path(dirname(script), "h2o.R"))
  start_h2o()
  tryCatch(
    str(network(iris[1:4], iris$Species, iris[c(1, 71, 134), 1:4], seed = 1, hidden = 5)),
    finally = stop_h2o()
  )
}
