package_files = [
  '__init__.py',
  '_base.py',
  '_dask.py',
  '_evaluation.py',
  '_linear.py',
  '_paths.py',
  '_polynomial.py',
  '_progress.py',
  '_selection.py',
  '_splitters.py',
  '_tuned.py',
  'py.typed',
]

python.install_sources(package_files, pure: false, subdir: 'regfit')
foreach name : package_files
  configure_file(input: name, output: name, copy: true)
endforeach

subdir('core')
