# Each example checks the claim that it makes, so running it is its test.
example_support = static_library(
  'example_support',
  'support/diabetes.c',
  'support/support.c',
  dependencies: [regfit_dep, m_dep],
)
diabetes_csv = files('diabetes.csv')

example_arguments = {
  'first_program': [],
  'compare_models': diabetes_csv,
  'overfitting': [],
  'learning_curves': [],
  'paths': diabetes_csv,
  'selection': diabetes_csv,
  'rolling_window': [],
}

example_programs = {}
foreach name : example_arguments.keys() + ['save_model', 'predict']
  example_programs += {
    name: executable(
      name,
      name + '.c',
      link_with: example_support,
      dependencies: [regfit_dep, m_dep],
    ),
  }
endforeach

foreach name, arguments : example_arguments
  test(name, example_programs[name], args: arguments, suite: 'examples', timeout: 600)
endforeach

# A script cannot start another CPU's programs.
if not meson.is_cross_build()
  test(
    'save_model and predict',
    find_program('support/check-round-trip'),
    args: [
      example_programs['save_model'],
      example_programs['predict'],
      diabetes_csv,
      meson.current_build_dir() / 'diabetes.model',
    ],
    suite: 'examples',
  )
endif
