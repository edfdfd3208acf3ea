suites += {'cases': {'sources': files('cases.c', 'hard_case.c')}}
