core_files = [
  '__init__.py',
  '_arguments.py',
  '_arrays.py',
  '_context.py',
  '_errors.py',
  '_handle.py',
  '_library.py',
  '_plots.py',
  '_summary.py',
  'curve.py',
  'dataset.py',
  'model.py',
  'path.py',
  'plan.py',
  'spec.py',
  'stream.py',
  meson.project_source_root() / 'include/regfit.h',
]

python.install_sources(core_files, pure: false, subdir: 'regfit/core')
foreach name : core_files
  configure_file(input: name, output: fs.name(name), copy: true)
endforeach

# The package has its own copy of the library, so it needs no library path.
custom_target(
  input: regfit_lib.get_shared_lib(),
  output: 'libregfit.so',
  command: [find_program('cp'), '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: python.get_install_dir(pure: false, subdir: 'regfit/core'),
  install_tag: 'python-runtime',
)
