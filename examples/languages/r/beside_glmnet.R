# Rscript beside_glmnet.R fit_cv.so diabetes.csv
#
# libregfit and cv.glmnet on the same matrix, folds and lambdas. They agree once glmnet's tolerance
# is tightened.
suppressPackageStartupMessages(library(glmnet))

arguments <- commandArgs(trailingOnly = TRUE)
dyn.load(arguments[1])
diabetes <- read.csv(arguments[2])
x <- as.matrix(diabetes[names(diabetes) != "progression"])
y <- as.double(diabetes$progression)
n <- nrow(x)
set.seed(1)
folds <- sample(rep_len(1:10, n))

regfit_cv <- function(method, scale, lambdas) {
  method <- c(ridge = 1L, lasso = 2L)[[method]]
  scale <- c(sum = 0L, mean = 1L)[[scale]]
  fit <- .Call("fit_cv", x, y, method, scale, lambdas, folds)
  fit$coefficients <- c(fit$intercept, fit$beta)
  fit
}

# The largest difference, as a fraction of the largest value.
gap <- function(ours, theirs) {
  max(abs(ours - as.vector(theirs))) / max(abs(ours))
}

tight <- 1e-24

# For LASSO, glmnet's lambda is ours on the mean scale.
lambdas <- 10^seq(1.5, -2, length.out = 50)
ours <- regfit_cv("lasso", "mean", lambdas)

compare <- function(thresh) {
  theirs <- cv.glmnet(x, y, lambda = lambdas, foldid = folds, thresh = thresh)
  path <- rbind(theirs$glmnet.fit$a0, as.matrix(theirs$glmnet.fit$beta))
  c(
    "chosen lambda" = gap(ours$lambda, theirs$lambda.min),
    "CV errors" = gap(ours$errors, theirs$cvm),
    "standard errors" = gap(ours$standard_errors, theirs$cvsd),
    "coefficients" = gap(ours$coefficients, path[, lambdas == ours$lambda])
  )
}

gaps <- cbind("default" = compare(1e-7), "thresh = 1e-24" = compare(tight))
cat(sprintf("LASSO at lambda %.4g. Relative gaps to cv.glmnet:\n", ours$lambda))
print(signif(gaps, 2))
stopifnot(gaps[, "thresh = 1e-24"] < 1e-8)

# On the sum scale, our default, lambda converts with the number of rows. For ridge glmnet also
# divides it by the SD of y. Both change from fold to fold, so these hold for one fit.
lambda <- 0.5
sd_y <- sqrt(mean((y - mean(y))^2))
conversions <- list(
  lasso = list(alpha = 1, mean = lambda, sum = 2 * n * lambda),
  ridge = list(alpha = 0, mean = lambda / sd_y, sum = n * lambda / sd_y)
)
for (method in names(conversions)) {
  to <- conversions[[method]]
  theirs <- glmnet(x, y, alpha = to$alpha, lambda = lambda, thresh = tight)
  for (scale in c("mean", "sum")) {
    difference <- gap(regfit_cv(method, scale, to[[scale]])$coefficients, coef(theirs))
    cat(sprintf(
      "%s: glmnet's lambda %g is %.4g on the %s scale (gap %.1e)\n",
      method, lambda, to[[scale]], scale, difference
    ))
    stopifnot(difference < 1e-8)
  }
}

# The library's message arrives as an ordinary R error. It counts rows and columns from 0.
x[18, 4] <- NA
refusal <- tryCatch(regfit_cv("lasso", "mean", lambdas), error = conditionMessage)
cat("with a missing value:", refusal, "\n")
stopifnot(grepl("row 17, column 3", refusal))
