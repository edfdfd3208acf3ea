# A static library, so that a suite links only the parts that it uses.
test_support_lib = static_library(
  'support',
  files('harness.c', 'main.c', 'problem.c', 'random.c'),
  c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  include_directories: regfit_inc,
  dependencies: [check_dep, m_dep],
)

test_support_dep = declare_dependency(
  link_with: test_support_lib,
  include_directories: [regfit_inc, include_directories('..')],
  dependencies: [check_dep, m_dep],
)
