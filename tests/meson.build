# A suite is a program: sources that define test_suite() (see support/harness.h), linked to the
# shared main. Each folder declares its suites like this, and they are built at the end of this file:
#
#     suites += {
#       'folder-name': {
#         'sources': files('name.c'),
#         'dependencies': [regfit_internal_dep],  # optional; replaces [regfit_dep]
#         'link_args': [],                        # optional, as are 'c_args' and 'depends'
#       },
#     }
#
# A test that is not a Check suite calls test() itself.

check_dep = dependency('check', required: get_option('tests'))
if not check_dep.found()
  subdir_done()
endif

subdir('support')

suites = {}
foreach folder : [
  'core',
  'kernels',
  'data',
  'solvers',
  'model',
  'formats',
  'resampling',
  'selection',
  'evaluation',
  'cases',
  'host',
]
  subdir(folder)
endforeach

foreach name, suite : suites
  test(
    name,
    executable(
      name,
      suite['sources'],
      c_args: suite.get('c_args', []),
      link_args: suite.get('link_args', []),
      dependencies: [test_support_dep] + suite.get('dependencies', [regfit_dep]),
    ),
    depends: suite.get('depends', []),
    suite: name.split('-')[0],
    timeout: 600,
  )
endforeach
