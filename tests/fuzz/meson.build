# Each target is fuzz_NAME.c, with any more sources that it needs. Only `.ci/fuzz` builds them, with
# clang; other builds know of them for the linters' sake.
fuzz_targets = {
  'elf': [],
  'game': ['json_mutator.c'],
  'gltf': ['json_mutator.c'],
  'navmesh': [
    'binary_mutator.c',
    '../../plugins/physics/navigation/navmesh.c',
    '../../plugins/physics/navigation/navmesh_file.c',
  ],
  'packets': ['untraced_comparisons.c', '../unit/online/link.c'],
  'replay': ['binary_mutator.c'],
  'save': ['binary_mutator.c'],
}

fuzzed_plugins = [
  'ai',
  'animation',
  'barrel',
  'basics',
  'collision',
  'combat_effects',
  'combat_hud',
  'exhibit',
  'gltf',
  'mounted_gun',
  'navigation',
  'net_enet',
  'physics',
  'render_null',
  'skirmish',
  'soldier',
  'shape_search',
  'spatial_bvh',
  'spatial_grid',
  'view',
  'weapons',
]
fuzzed_libraries = []
foreach name : fuzzed_plugins
  if name not in plugin_libraries
    subdir_done()
  endif
  fuzzed_libraries += plugin_libraries[name]
endforeach

# libFuzzer reads the counters of every loaded plugin after each input, so packets get only a few.
packet_plugins = ['animation', 'gltf', 'net_enet', 'render_null', 'shape_search', 'spatial_bvh', 'view']
packet_libraries = [tag_plugin]
foreach name : packet_plugins
  packet_libraries += plugin_libraries[name]
endforeach

untraced = []
foreach hook : ['cmp8', 'const_cmp8', 'const_cmp4', 'const_cmp1']
  untraced += '-Wl,--wrap=__sanitizer_cov_trace_' + hook
endforeach

fuzz_drivers = {}
foreach name, installed : {'files': fuzzed_plugins, 'packets': packet_plugins}
  fuzz_drivers += {
    name: static_library(
      'fuzz_driver_' + name,
      'driver.c',
      'records.c',
      'yard.c',
      c_args: [
        '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
        '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
        '-DPLUGINS="@0@"'.format(' '.join(installed)),
      ],
      dependencies: runtime_internals,
      build_by_default: false,
    ),
  }
endforeach

foreach name, sources : fuzz_targets
  program = executable(
    'fuzz_' + name,
    'fuzz_@0@.c'.format(name),
    sources,
    link_whole: fuzz_drivers.get(name, fuzz_drivers['files']),
    link_args: ['-fsanitize=fuzzer', name == 'packets' ? untraced : []],
    dependencies: [conform, runtime_internals, contracts, plugins['net_enet']['dependencies']],
    build_by_default: false,
  )
  alias_target('fuzz-' + name, program, name == 'packets' ? packet_libraries : fuzzed_libraries)
endforeach
