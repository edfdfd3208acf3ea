# A static LAPACK needs libgfortran, which needs libquadmath, which the .pc files of LAPACK forget.
# pkg-config lists these flags before theirs, so the symbols have to be asked for in advance.
fortran_runtime = get_option('blas') == 'reference' ? ['-lgfortran'] : []
if cc.find_library('quadmath', required: false).found()
  fortran_runtime += ['-Wl,--undefined=quadmath_snprintf,--undefined=strtoflt128', '-lquadmath']
endif

# The library's own dependencies become Requires.private and Libs.private, for --static.
import('pkgconfig').generate(
  regfit_lib,
  name: 'regfit',
  description: 'Linear models that generalise: OLS, ridge and LASSO with cross-validation',
  libraries_private: [blas_deps, fortran_runtime],
)
