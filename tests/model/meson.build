suites += {
  'model-against-lm': {'sources': files('against_lm.c')},
  'model-prediction': {'sources': files('prediction.c')},
  'model-published': {'sources': files('published.c')},
  'model-specs': {'sources': files('specs.c')},
}
