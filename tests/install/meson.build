# A project of its own, which finds regfit under subprojects/ as a user's would.
project('parent', 'c')

executable('first_program', 'first_program.c', dependencies: dependency('regfit'))
