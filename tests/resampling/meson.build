suites += {
  'resampling-errors': {'sources': files('errors.c')},
  'resampling-plans': {'sources': files('plans.c')},
  'resampling-tuning': {'sources': files('tuning.c')},
}
