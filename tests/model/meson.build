suites += {
  'model-against-lm': {'sources': files('against_lm.c')},
  'model-degenerate-inference': {'sources': files('degenerate_inference.c')},
  'model-prediction': {'sources': files('prediction.c')},
  'model-published': {'sources': files('published.c')},
  'model-specs': {'sources': files('specs.c')},
  'model-student-t': {'sources': files('student_t.c'), 'dependencies': [regfit_internal_dep]},
}
