# What R's lm and leaps make of the diabetes data. From the top of the source tree:
#
#     Rscript tests/support/diabetes.R > tests/support/diabetes.json

data <- read.csv("examples/diabetes.csv")
entries <- list()

# The tests derive the same weights from the row numbers. Some are 0.
fits <- list(
  plain = lm(progression ~ ., data),
  weighted = lm(progression ~ ., data, weights = (seq_len(nrow(data)) %% 4) / 2),
  origin = lm(progression ~ . - 1, data)
)
first_rows <- data[1:3, ]
for (name in names(fits)) {
  fit <- fits[[name]]
  report <- summary(fit)
  row_weights <- if (is.null(weights(fit))) 1 else weights(fit)[1:3]
  confidence <- predict(fit, first_rows, interval = "confidence", level = 0.9)
  prediction <- predict(fit, first_rows, interval = "prediction", level = 0.9, weights = row_weights)
  values <- list(
    estimates = coef(fit),
    standard_errors = report$coefficients[, 2],
    t_values = report$coefficients[, 3],
    p_values = report$coefficients[, 4],
    lower = confint(fit)[, 1],
    upper = confint(fit)[, 2],
    covariance = vcov(fit),
    goodness = c(report$sigma, fit$df.residual, report$r.squared, report$adj.r.squared),
    leverage = hatvalues(fit)[1:3],
    confidence = confidence[, 2:3],
    prediction = prediction[, 2:3]
  )
  entries[paste(name, names(values))] <- values
}

# Subsets are bit masks, with the first column as the lowest bit, for sizes 1 to 10.
for (method in c("forward", "backward", "exhaustive")) {
  report <- summary(leaps::regsubsets(progression ~ ., data, nvmax = 10, method = method))
  values <- list(subsets = report$which[, -1] %*% 2^(0:9), rss = report$rss, cp = report$cp,
                 bic = report$bic)
  entries[paste(method, names(values))] <- values
}

lists <- vapply(entries, function(values) paste(sprintf("%.15g", values), collapse = ", "), "")
cat("{\n", paste0('"', names(entries), '": [', lists, "]", collapse = ",\n"), "\n}\n", sep = "")
