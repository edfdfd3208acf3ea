suites += {
  'data-datasets': {'sources': files('datasets.c')},
  'data-streams': {'sources': files('streams.c')},
}
