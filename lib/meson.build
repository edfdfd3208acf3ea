sources = files(
  'core/bytes.c',
  'core/call.c',
  'core/checksum.c',
  'core/context.c',
  'core/handle.c',
  'core/lapack.c',
  'core/memory.c',
  'core/sort.c',
  'core/threads.c',
  'kernels/dispatch.c',
  'kernels/linear.c',
  'data/accumulate.c',
  'data/accumulate_sparse.c',
  'data/basis.c',
  'data/centering.c',
  'data/columns.c',
  'data/dataset.c',
  'data/design.c',
  'data/moments.c',
  'data/names.c',
  'data/names_format.c',
  'data/packed.c',
  'data/sparse.c',
  'data/stream.c',
  'data/stream_format.c',
  'solvers/active_set.c',
  'solvers/column_routes.c',
  'solvers/conjugate_gradients.c',
  'solvers/correction.c',
  'solvers/descent.c',
  'solvers/descent_setup.c',
  'solvers/dual.c',
  'solvers/fits.c',
  'solvers/gram_route.c',
  'solvers/grid.c',
  'solvers/least_squares.c',
  'solvers/objective.c',
  'solvers/pivoting.c',
  'solvers/problem.c',
  'solvers/ridge.c',
  'solvers/screening.c',
  'solvers/solve.c',
  'solvers/spectrum.c',
  'solvers/tableau.c',
  'solvers/targets.c',
  'solvers/tridiagonal.c',
  'solvers/working_set.c',
  'solvers/working_set_descent.c',
  'model/fit.c',
  'model/inference.c',
  'model/inference_parameters.c',
  'model/inference_rows.c',
  'model/model.c',
  'model/model_format.c',
  'model/path.c',
  'model/predict.c',
  'model/score.c',
  'model/spec.c',
  'model/spec_choices.c',
  'model/student_t.c',
  'resampling/cross_validation.c',
  'resampling/curve.c',
  'resampling/fold_moments.c',
  'resampling/folds.c',
  'resampling/leave_one_out.c',
  'resampling/leave_one_out_dual.c',
  'resampling/leave_one_out_pivoting.c',
  'resampling/plan.c',
  'resampling/refits.c',
  'resampling/removals.c',
  'resampling/scorecard.c',
  'resampling/streaming.c',
  'resampling/tuning.c',
  'selection/best_subset.c',
  'selection/best_subset_limits.c',
  'selection/exhaustive.c',
  'selection/regression.c',
  'selection/remainders.c',
  'selection/search.c',
  'selection/stepper.c',
  'selection/stepper_rows.c',
  'selection/stepper_setup.c',
  'selection/stepwise.c',
  'selection/subset_records.c',
  'selection/units.c',
  'evaluation/learning_curve.c',
  'evaluation/nested.c',
  'evaluation/procedure.c',
)

# Compiled once for each instruction set.
kernel_sources = files('kernels/block.c', 'kernels/product.c', 'kernels/sweep.c', 'kernels/vector.c')

lib_inc = [regfit_inc, include_directories('.')]
lib_deps = [blas_deps, m_dep, threads_dep]

# Double-double arithmetic needs every operation rounded as it is written.
lib_args = ['-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno']
if get_option('threads')
  lib_args += '-DRF_THREADS'
endif

# A parent project's default build has no optimisation, and nobody wants that of these loops.
lib_options = ['c_std=c11']
if meson.is_subproject() and get_option('optimization') == '0'
  lib_options += 'optimization=3'
endif

variants = {}
if get_option('vector_kernels') and host_machine.cpu_family() == 'x86_64'
  lib_args += '-DRF_X86_KERNELS'
  variants = {
    'avx2': ['-DRF_VARIANT_AVX2', '-mavx2', '-mfma'],
    'avx512': ['-DRF_VARIANT_AVX512', '-mavx512f', '-mfma'],
  }
endif
variant_objects = []
foreach name, flags : variants
  variant_objects += static_library(
    'kernels-' + name,
    kernel_sources,
    c_args: lib_args + flags,
    include_directories: lib_inc,
    gnu_symbol_visibility: 'hidden',
    override_options: lib_options,
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

regfit_lib = both_libraries(
  'regfit',
  sources + kernel_sources,
  objects: variant_objects,
  c_args: lib_args,
  include_directories: lib_inc,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  override_options: lib_options,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'regfit.map',
  link_depends: 'regfit.map',
  version: meson.project_version(),
  soversion: 1,
  install: not get_option('python'),
)
if not get_option('python')
  install_headers('../include/regfit.h')
endif

regfit_dep = declare_dependency(
  include_directories: regfit_inc,
  link_with: get_option('default_library') == 'static' ? regfit_lib.get_static_lib() : regfit_lib,
)

# For tests that reach past the public header.
regfit_internal_dep = declare_dependency(
  include_directories: lib_inc,
  compile_args: lib_args,
  dependencies: lib_deps,
  link_with: regfit_lib.get_static_lib(),
)
