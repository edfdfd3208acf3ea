suites += {
  'formats-saved-files': {'sources': files('saved_files.c', 'saved.c', 'specimens.c')},
  'formats-refusals': {
    'sources': files('refusals.c', 'saved.c'),
    'dependencies': [regfit_internal_dep],
  },
}
