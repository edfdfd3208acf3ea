foreach name : ['blocks', 'products', 'sparse', 'sweep', 'tridiagonal', 'vectors']
  suites += {
    'kernels-' + name: {
      'sources': files(name + '.c', 'operands.c'),
      'dependencies': [regfit_internal_dep],
    },
  }
endforeach
