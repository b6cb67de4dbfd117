blocks = declare_dependency(sources: files('blocks.c'), include_directories: '.')

strangers_plugin = shared_library(
  'strangers',
  'strangers_plugin.c',
  dependencies: contracts,
  kwargs: plugin_options,
  build_by_default: false,
)

suites += {
  'ai': {
    'sources': files(
      'battlefield.c',
      'test_behaviours.c',
      'test_matches.c',
      'test_senses.c',
      'test_strangers.c',
    ),
    'dependencies': [game, blocks],
    'plugins': [
      'ai',
      'animation',
      'barrel',
      'collision',
      'gltf',
      'mounted_gun',
      'navigation',
      'skirmish',
      'soldier',
      'spatial_bvh',
      'weapons',
    ],
    'depends': [strangers_plugin],
  },
}
