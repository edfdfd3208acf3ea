suites += {
  'selection-results': {'sources': files('results.c')},
  'selection-searches': {'sources': files('searches.c')},
}
