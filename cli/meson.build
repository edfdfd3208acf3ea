# The library needs none of this, so with -Dcli=auto anything missing only skips the command.
wanted = get_option('cli')
if not add_languages('cpp', native: false, required: wanted)
  subdir_done()
endif

cli_deps = [
  cc.find_library('csv', has_headers: 'csv.h', required: wanted),
  dependency('jansson', version: '>= 2.11', required: wanted),
  dependency('libutf8proc', required: wanted),
  dependency('threads', required: wanted),
]
complete = meson.get_compiler('cpp').has_header('fast_float/fast_float.h', required: wanted)
foreach dep : cli_deps
  complete = complete and dep.found()
endforeach
if not complete
  message('The regfit command is not built: it needs libcsv, fast_float, Jansson and utf8proc.')
  subdir_done()
endif

regfit_cli = executable(
  'regfit',
  'base/dictionary.c',
  'base/library.c',
  'base/memory.c',
  'base/messages.c',
  'base/names.c',
  'base/output.c',
  'base/progress.c',
  'base/text.c',
  'commands/jobs.c',
  'commands/predict.c',
  'commands/run.c',
  'commands/saved.c',
  'commands/score.c',
  'commands/spec.c',
  'csv/block.c',
  'csv/decimal.c',
  'csv/layout.c',
  'csv/markers.c',
  'csv/notation.c',
  'csv/number.cpp',
  'csv/records.c',
  'csv/scan.c',
  'csv/sheet.c',
  'csv/source.c',
  'csv/writer.c',
  'data/batch.c',
  'data/census.c',
  'data/classify.c',
  'data/columns.c',
  'data/schema.c',
  'data/splits.c',
  'data/survey.c',
  'data/table.c',
  'data/training.c',
  'options/catalog.c',
  'options/check.c',
  'options/help.c',
  'options/parse.c',
  'plot/axis.c',
  'plot/chart.c',
  'plot/plots.c',
  'report/describe.c',
  'report/evidence.c',
  'report/grid.c',
  'report/print.c',
  'report/values.c',
  'main.c',
  c_args: ['-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64'],
  dependencies: [regfit_dep, m_dep, cli_deps],
  override_options: ['cpp_std=c++17'],
  install: true,
  install_rpath: get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir'),
)
install_man('regfit.1')

python = find_program('python3', required: false)
if python.found() and not meson.is_cross_build() and get_option('tests').allowed()
  test('cli', python, args: ['-B', files('tests/run.py'), regfit_cli], suite: 'cli', timeout: 300)
endif
