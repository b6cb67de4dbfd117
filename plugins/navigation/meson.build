# Recast has no pkg-config file.
recast = dependency('', required: false)
if has_cpp
  recast = meson.get_compiler('cpp').find_library(
    'Recast',
    has_headers: 'recastnavigation/Recast.h',
    required: false,
  )
endif

plugins += {
  'navigation': {
    'sources': files(
      'bake.c',
      'carve.c',
      'locate.c',
      'navigation.c',
      'navmesh.c',
      'navmesh_file.c',
      'obstacle.c',
      'path.c',
      'places.c',
      'recast_tile.cpp',
      'search.c',
      'straighten.c',
      'walk.c',
    ),
    'dependencies': [recast, threads, xxhash],
  },
}
