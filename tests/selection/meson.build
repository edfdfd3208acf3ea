suites += {
  'selection-best-subsets': {'sources': files('best_subsets.c')},
  'selection-results': {'sources': files('results.c')},
  'selection-searches': {'sources': files('searches.c')},
}
