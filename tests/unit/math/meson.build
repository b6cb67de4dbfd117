suites += {'math': {'sources': files('test_math.c')}}
