suites += {
  'spatial': {
    'sources': files('test_spatial.c'),
    'dependencies': conform.partial_dependency(includes: true),
    'plugins': ['spatial_bvh', 'spatial_grid'],
  },
}
