suites += {'spatial': {'sources': files('test_spatial.c'), 'plugins': ['spatial_bvh', 'spatial_grid']}}
