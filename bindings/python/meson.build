# The package is also assembled in the build folder, so PYTHONPATH=BUILD/bindings/python imports it.
python = import('python').find_installation()
subdir('regfit')
