host_args = ['-D_GNU_SOURCE']
host_jobs_dep = declare_dependency(
  link_with: static_library(
    'host-jobs',
    files('guest.c', 'inputs.c', 'open_job.c', 'run_job.c', 'workloads.c'),
    c_args: host_args,
    dependencies: test_support_dep,
  ),
  # The static library, so that the linker can reroute its calls of malloc and pthread_create.
  dependencies: [regfit_internal_dep, dependency('threads')],
)

# Few machines have a decimal-comma locale installed, so one is compiled from glibc's sources.
localedef = find_program('localedef', native: true, required: false)
comma_locale = []
locale_directory = ''
if localedef.found() and fs.exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target(
    output: 'de_DE',
    command: [localedef, '--inputfile=de_DE', '--charmap=ISO-8859-1', '@OUTPUT@'],
  )
  locale_directory = meson.current_build_dir()
endif

suites += {
  'host-blas-errors': {
    'sources': files('test_blas_errors.c'),
    'dependencies': [regfit_dep, blas_deps],
    'link_args': ['-rdynamic'],
  },
  'host-cancel': {'sources': files('test_cancel.c'), 'dependencies': [host_jobs_dep]},
  'host-far-indices': {'sources': files('test_far_indices.c'), 'c_args': host_args},
  'host-limits': {
    'sources': files('test_limits.c'),
    'c_args': host_args,
    'dependencies': [host_jobs_dep],
  },
  'host-memory': {
    'sources': files('test_memory.c'),
    'dependencies': [host_jobs_dep],
    'link_args': ['-Wl,--wrap=malloc,--wrap=calloc'],
  },
  'host-plugin': {
    'sources': files('test_plugin.c'),
    'c_args': ['-DLIBRARY_PATH="@0@"'.format(regfit_lib.get_shared_lib().full_path())] + host_args,
    'dependencies': [cc.find_library('dl', required: false)],
    'depends': [regfit_lib.get_shared_lib()],
  },
  'host-process': {
    'sources': files('test_process.c'),
    'c_args': ['-DLOCALE_DIRECTORY="@0@"'.format(locale_directory)] + host_args,
    'dependencies': [host_jobs_dep],
    'depends': comma_locale,
  },
  'host-scratch': {
    'sources': files('test_scratch.c'),
    'dependencies': [host_jobs_dep],
    'link_args': ['-Wl,--wrap=rf_allocate,--wrap=rf_allocate_zeros'],
  },
  'host-threads': {
    'sources': files('test_threads.c'),
    'c_args': host_args + [
      '-DHAS_THREADS=@0@'.format(get_option('threads').to_int()),
      # ThreadSanitizer keeps a megabyte of its own on each stack.
      '-DSANITIZER_STACK=@0@'.format(get_option('b_sanitize') == 'thread' ? 2 * 1024 * 1024 : 0),
    ],
    'dependencies': [host_jobs_dep],
    'link_args': ['-Wl,--wrap=pthread_create'],
  },
}
