# A static library, so that a suite links only the parts that it uses.
test_support_lib = static_library(
  'support',
  files(
    'calls.c',
    'compare.c',
    'files.c',
    'harness.c',
    'hazard.c',
    'layout.c',
    'main.c',
    'moments.c',
    'optimality.c',
    'problem.c',
    'random.c',
    'recipe.c',
    'resampling.c',
    'trial.c',
    'verdict.c',
    'oracle/cholesky.c',
    'oracle/fit.c',
    'oracle/quadratic.c',
    'oracle/select.c',
    'oracle/validate.c',
  ),
  c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  include_directories: regfit_inc,
  dependencies: [check_dep, m_dep],
)

test_support_dep = declare_dependency(
  link_with: test_support_lib,
  include_directories: [regfit_inc, include_directories('..')],
  dependencies: [check_dep, m_dep],
)
