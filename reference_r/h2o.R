# Starting and stopping a private h2o server.
#
# With its defaults h2o.init() joins whatever answers on port 54321, takes every core, looks for
# peers by multicast, and downloads its jar if that is missing. start_h2o() does none of these.
# The server has no password, so keep it short-lived:
#
#   start_h2o()
#   tryCatch(analysis(), finally = stop_h2o())
#
# Starting h2o and uploading data both advance R's generator: call set.seed() afterwards.

free_port <- function() {
  is_free <- function(port) {
    tryCatch({ close(serverSocket(port)); TRUE }, condition = function(problem) FALSE)
  }
  # h2o reserves a port and the next. The process id spreads sessions without a random draw.
  for (port in 20000 + 2 * ((Sys.getpid() + 0:999) %% 5000)) {
    if (is_free(port) && is_free(port + 1)) return(port)
  }
  stop("found no free port for h2o")
}

start_h2o <- function(port = free_port(), name = basename(tempfile("parity_")),
                      ice_root = tempfile("h2o_")) {
  if (!nzchar(system.file("java", "h2o.jar", package = "h2o"))) {
    stop("the R package h2o or its h2o.jar is missing; install r-h2o from conda-forge")
  }
  dir.create(ice_root, showWarnings = FALSE)
  utils::capture.output(suppressWarnings(h2o::h2o.init(
    ip = "127.0.0.1", port = port, name = name, bind_to_localhost = TRUE,
    nthreads = 1, max_mem_size = "1g", ice_root = ice_root, ignore_config = TRUE,
    jvm_custom_args = "-Dai.h2o.disable_net="
  )))
  h2o::h2o.no_progress()
  invisible(port)
}

stop_h2o <- function() {
  invisible(try(h2o::h2o.shutdown(prompt = FALSE), silent = TRUE))
}

if (sys.nframe() == 0L) {
  start_h2o()
  tryCatch(print(h2o::h2o.getVersion()), finally = stop_h2o())
}
