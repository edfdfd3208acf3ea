# The R side of r_session.py: reads arrays, and times calls.
suppressPackageStartupMessages({
  library(Matrix)
  library(glmnet)
  library(leaps)
})
options(warn = -1)

read_doubles <- function(file) readBin(file, "double", file.size(file) / 8)

read_dense <- function(file, rows) matrix(read_doubles(file), nrow = rows)

read_sparse <- function(indices, offsets, values, rows, columns) {
  sparseMatrix(
    i = read_doubles(indices), p = read_doubles(offsets), x = read_doubles(values),
    dims = c(rows, columns), index1 = FALSE
  )
}

# Inf if the call is stopped at the limit, which R notices only between its own steps.
seconds <- function(call, limit) {
  start <- Sys.time()
  elapsed <- function() as.numeric(Sys.time() - start, units = "secs")
  setTimeLimit(elapsed = limit)
  on.exit(setTimeLimit())
  tryCatch(
    {
      force(call)
      elapsed()
    },
    error = function(error) if (elapsed() >= limit - 0.01) Inf else stop(error)
  )
}

reply <- function(values) {
  cat(if (is.numeric(values)) sprintf("%.17g", values) else values, "\n")
  flush(stdout())
}
