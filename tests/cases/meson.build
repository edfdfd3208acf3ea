suites += {'cases-all': {'sources': files('cases.c', 'hard_case.c')}}
