gltf_sources = files(
  'accessors.c',
  'bones.c',
  'bounds.c',
  'buffers.c',
  'clips.c',
  'container.c',
  'document.c',
  'extensions.c',
  'files.c',
  'influences.c',
  'materials.c',
  'meshes.c',
  'nodes.c',
  'parts.c',
  'plugin.c',
  'reader.c',
  'textures.c',
  'topology.c',
)
meshoptimizer = cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h', required: false)
gltf_features = []

# Draco and meshoptimizer's simplifier throw exceptions, which only C++ can catch.
if has_cpp
  gltf_sources += files('lods.c', 'simplifier.cpp', 'surface.c')
  # The check of virtual calls needs a sanitizer runtime that a host written in C does not have.
  gltf_features += declare_dependency(
    compile_args: ['-DWITH_LODS', cc.get_supported_arguments('-fno-sanitize=vptr')],
  )
  draco = dependency('draco', required: false, include_type: 'system')
  if draco.found()
    gltf_sources += files('draco.c', 'draco_decoder.cpp')
    gltf_features += declare_dependency(compile_args: '-DWITH_DRACO', dependencies: draco)
  endif
endif

plugins += {
  'gltf': {
    'sources': gltf_sources,
    'dependencies': [jansson, meshoptimizer, stb, xxhash] + gltf_features,
  },
}
