suites += {
  'evaluation-learning': {'sources': files('learning.c')},
  'evaluation-nested': {'sources': files('nested.c')},
  'evaluation-polynomials': {'sources': files('polynomials.c')},
}
