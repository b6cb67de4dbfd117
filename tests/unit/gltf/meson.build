suites += {
  'gltf': {
    'sources': files(
      'fixture.c',
      'test_costs.c',
      'test_extras.c',
      'test_geometry.c',
      'test_lods.c',
      'test_materials.c',
      'test_real_files.c',
      'test_refusals.c',
      'test_rigs.c',
    ),
    'dependencies': [conform, gltf_dependencies],
    'plugins': ['gltf'],
  },
}
