# The library's own dependencies become Requires.private and Libs.private, for --static.
import('pkgconfig').generate(
  regfit_lib,
  name: 'regfit',
  description: 'Linear models that generalise: OLS, ridge and LASSO with cross-validation',
)
