blocks = declare_dependency(sources: files('blocks.c'), include_directories: '.')

ai_fixtures = []
foreach name : ['hunter', 'strangers']
  ai_fixtures += shared_library(
    name,
    name + '_plugin.c',
    dependencies: contracts,
    kwargs: plugin_options,
    build_by_default: false,
  )
endforeach

suites += {
  'ai': {
    'sources': files(
      'battlefield.c',
      'test_behaviours.c',
      'test_diagnostics.c',
      'test_matches.c',
      'test_senses.c',
      'test_strangers.c',
    ),
    'dependencies': [runtime_internals, blocks],
    'plugins': [
      'ai',
      'animation',
      'barrel',
      'collision',
      'gltf',
      'mounted_gun',
      'navigation',
      'skirmish',
      'physics',
      'soldier',
      'spatial_bvh',
      'weapons',
    ],
    'depends': ai_fixtures,
  },
}
