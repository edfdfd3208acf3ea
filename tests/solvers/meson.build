suites += {
  'solvers-fits': {'sources': files('fits.c')},
  'solvers-implied-lambda': {'sources': files('implied_lambda.c')},
  'solvers-invariance': {'sources': files('invariance.c')},
  'solvers-large': {'sources': files('large.c')},
  'solvers-paths': {'sources': files('paths.c')},
}
