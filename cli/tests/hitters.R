# Run by cli/tests/hitters, in an empty folder.
command <- commandArgs(trailingOnly = TRUE)[1]
hitters <- ISLR2::Hitters
write.csv(hitters, "hitters.csv")
write.csv2(hitters, "continental.csv")
write.table(hitters, "tabs.tsv", sep = "\t")

regfit <- function(...) {
  lines <- system2(command, c(...), stdout = TRUE)
  stopifnot(is.null(attr(lines, "status")))
  lines
}
train <- function(job, file, ...) {
  jsonlite::fromJSON(regfit(job, file, "--target Salary --json --save model", ...))
}
estimates <- function(report) c(report$intercept, unlist(report$coefficients))
predictions <- function() {
  read.csv(text = regfit("predict model hitters.csv"))$predicted_Salary
}

failed <- 0
passed <- 0
compare <- function(what, ours, theirs) {
  stopifnot(length(ours) == length(theirs))
  gap <- max(abs(ours - theirs) / pmax(abs(theirs), 1e-300))
  cat(sprintf("%-46s largest relative difference %.1e\n", what, gap))
  if (gap < 1e-9) passed <<- passed + 1 else failed <<- failed + 1
}

reference <- lm(Salary ~ ., hitters)
for (file in c("continental.csv", "tabs.tsv", "hitters.csv")) {
  ols <- train("fit", file, "--loo")
  compare(paste("OLS coefficients from", file), estimates(ols), coef(reference))
}
stopifnot(ols$rows == 263, ols$data$missing_by_column$Salary == 59)
tests <- c(list(ols$inference$intercept), ols$inference$coefficients)
compare(
  "standard errors, t and p values",
  t(sapply(tests, unlist)), coef(summary(reference))[, 2:4]
)
compare(
  "leave-one-out error",
  ols$cv_error, mean((resid(reference) / (1 - hatvalues(reference)))^2)
)
compare("OLS predictions", predictions(), predict(reference, hitters))

inputs <- model.matrix(~ ., hitters[names(hitters) != "Salary"])
for (job in c("cv", "cv --model lasso")) {
  report <- train(job, "hitters.csv")
  compare(paste("predictions after", job), predictions(), inputs %*% estimates(report))
}
for (direction in c("forward", "backward", "best")) {
  report <- train("select", "hitters.csv", "--direction", direction)
  complete <- na.omit(hitters)
  refit <- lm(reformulate(report$selection$selected, "Salary"), complete)
  compare(paste("predictions after select", direction), predictions(), predict(refit, hitters))
}

cat(passed, "passed,", failed, "failed\n")
quit(status = failed > 0)
