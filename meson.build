project(
  'regfit',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['buildtype=release', 'c_std=c11', 'warning_level=3'],
)

cc = meson.get_compiler('c')
fs = import('fs')
regfit_inc = include_directories('include')
m_dep = cc.find_library('m', required: false)
threads_dep = get_option('threads') ? dependency('threads') : dependency('', required: false)

# blas_deps supplies CBLAS and LAPACKE.
if get_option('blas') == 'reference'
  # Debian keeps the reference in folders of its own, and points the plain names at the fastest
  # BLAS installed. An RPATH, unlike a RUNPATH, also decides which LAPACK liblapacke loads.
  blas_dep = dependency('blas-netlib', 'cblas')
  netlib_dir = blas_dep.get_variable(pkgconfig: 'libdir')
  if fs.is_dir(netlib_dir / 'blas')
    blas_dep = declare_dependency(
      link_args: [
        '-L' + netlib_dir / 'lapack',
        '-L' + netlib_dir / 'blas',
        '-llapacke',
        '-llapack',
        '-lblas',
        '-Wl,--disable-new-dtags',
        '-Wl,-rpath,@0@/lapack:@0@/blas'.format(netlib_dir),
      ],
    )
  endif
elif get_option('blas') == 'openblas'
  blas_dep = dependency('openblas')
else
  # The generic names come first, so that the system can swap its BLAS without a rebuild.
  blas_dep = dependency('cblas', 'blas', 'openblas')
endif
blas_deps = [blas_dep]
if not cc.has_function('LAPACKE_dpotrf_work', dependencies: blas_dep)
  blas_deps = [dependency('lapacke'), blas_dep]
endif

subdir('lib')
meson.override_dependency('regfit', regfit_dep)
if not get_option('python')
  subdir('pkgconfig')
endif

# A parent project or a wheel wants the library alone, unless it asks for more.
library_only = meson.is_subproject() or get_option('python')
if get_option('cli').disable_auto_if(library_only).allowed()
  subdir('cli')
endif
if get_option('python')
  subdir('bindings/python')
endif
if get_option('examples').disable_auto_if(library_only).allowed()
  subdir('examples')
endif
if get_option('tests').disable_auto_if(library_only).allowed()
  subdir('tests')
endif
