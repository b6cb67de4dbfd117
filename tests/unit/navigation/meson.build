navigation_plugins = ['collision', 'gltf', 'navigation', 'navigation_links', 'pieces', 'spatial_bvh']

# Levels made of boxes, and Detour on the same polygons as ours. The benchmark uses both too.
box_level = declare_dependency(sources: files('box_level.c'), include_directories: '.')
detour = dependency('', required: false)
if has_cpp
  # It has no pkg-config file.
  detour = meson.get_compiler('cpp').find_library(
    'Detour',
    has_headers: 'recastnavigation/DetourNavMesh.h',
    required: false,
  )
endif
detour_paths = declare_dependency(
  sources: files('detour_paths.cpp'),
  include_directories: '.',
  dependencies: [abi, detour],
)

suites += {
  'navigation': {
    'sources': files('test_navigation.c', 'walkers_world.c'),
    'dependencies': [box_level],
    'plugins': navigation_plugins,
  },
  'agents': {
    'sources': files('test_agents.c', 'walkers_world.c'),
    'dependencies': [box_level],
    'plugins': navigation_plugins,
  },
  'following_paths': {
    'sources': files('test_following_paths.c', 'walkers_world.c'),
    'plugins': navigation_plugins,
  },
  'navmesh_against_mover': {
    'sources': files('test_against_mover.c', 'walkers_world.c'),
    'dependencies': [box_level],
    'plugins': navigation_plugins,
  },
  'navigation_pieces': {
    'sources': files('test_pieces.c', 'walkers_world.c'),
    'dependencies': [box_level, xxhash],
    'plugins': navigation_plugins,
  },
  'navmesh_files': {
    'sources': files('test_navmesh_files.c', 'walkers_world.c'),
    'dependencies': [box_level, xxhash],
    'plugins': navigation_plugins,
  },
  'navigation_detour': {
    'sources': files('test_against_detour.c', 'walkers_world.c'),
    'dependencies': [box_level, detour_paths],
    'libraries': {'Detour': detour},
    'plugins': navigation_plugins,
  },
}
