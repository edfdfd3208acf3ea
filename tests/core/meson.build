suites += {
  'core-conventions': {'sources': files('conventions.c')},
}
