# One file for each family of rows, in the order of the table; bench.h says how to write one.
bench_families = files(
  'crowd.c',
  'kernel.c',
  'idle.c',
  'blending.c',
  'sample.c',
  'cull.c',
  'rays.c',
  'paths.c',
  'bodies.c',
  'chase.c',
  'props.c',
  'draw.c',
  'frames.c',
  'soldiers.c',
  'even_frames.c',
  'start.c',
  'rollback.c',
  'reload.c',
  'serving.c',
  '../unit/online/link.c',
)
bench_dependencies = [box_level, runtime_internals, blocks, contracts, jansson, view_kernels]

# Peers are compiled for this very processor. A family learns from a HAVE_ macro that its peer was
# found, and otherwise leaves the row's `run` null.
peer_sources = files('peers/update_plain.c')
peer_dependencies = [kernel]
peer_flags = ['-O3', '-DNDEBUG'] + cc.get_supported_arguments('-march=native')
bench_flags = [
  '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
  '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
]

if cc.get_define('__AVX2__', args: peer_flags) != ''
  peer_sources += files('peers/cull_brute_force.c')
  bench_flags += '-DHAVE_AVX2'
endif

if cc.has_header('cglm/cglm.h')
  # Unlike the others, it need not give our very bits, so it may fuse multiplies and adds.
  bench_dependencies += declare_dependency(
    link_with: static_library(
      'peer_cglm',
      'peers/transform_blender_cglm.c',
      c_args: peer_flags + '-ffp-contract=fast',
      dependencies: kernel,
      build_by_default: false,
    ),
  )
  bench_flags += '-DHAVE_CGLM'
endif

bullet = dependency('bullet', required: false, include_type: 'system')
if has_cpp and bullet.found()
  peer_sources += files('peers/cull_bullet.cpp')
  peer_dependencies += bullet
  # gcc warns about a switch in Bullet's own header.
  peer_flags += cc.get_supported_arguments('-Wno-maybe-uninitialized')
  bench_flags += '-DHAVE_BULLET'
endif

# Debian has no EnTT; `./dev bench` fetches it from conda-forge into the build folder.
entt_headers = meson.project_build_root() / 'entt/include'
if has_cpp and fs.is_dir(entt_headers)
  peer_sources += files('peers/update_entt.cpp')
  peer_flags += ['-isystem', entt_headers]
  bench_flags += '-DHAVE_ENTT'
endif

# Jolt comes from conda-forge too. Its headers must see the settings that it was built with.
jolt_folder = meson.project_build_root() / 'jolt'
if has_cpp and fs.is_dir(jolt_folder / 'include')
  jolt_flags = ['-isystem', jolt_folder / 'include']
  foreach setting : ['SHARED_LIBRARY', 'CROSS_PLATFORM_DETERMINISTIC', 'OBJECT_STREAM']
    jolt_flags += '-DJPH_' + setting
  endforeach
  bench_dependencies += declare_dependency(
    link_with: static_library(
      'peer_jolt',
      'peers/bodies_jolt.cpp',
      cpp_args: peer_flags + jolt_flags + '-fno-rtti',
      dependencies: abi,
      build_by_default: false,
    ),
    link_args: [jolt_folder / 'lib/libJolt.so', '-Wl,-rpath,' + jolt_folder / 'lib'],
  )
  bench_flags += '-DHAVE_JOLT'
endif

if embree.found()
  peer_sources += files('peers/occluder_embree.c')
  peer_dependencies += embree
  bench_flags += '-DHAVE_EMBREE'
endif

if detour.found()
  bench_dependencies += [detour_paths, meson.get_compiler('cpp').find_library('DetourCrowd')]
  bench_families += files('../unit/navigation/detour_crowd.cpp')
  bench_flags += '-DHAVE_DETOUR'
endif

peers = static_library(
  'peers',
  peer_sources,
  c_args: peer_flags,
  cpp_args: peer_flags,
  dependencies: peer_dependencies,
  build_by_default: false,
)

movers = shared_module(
  'movers',
  'movers_plugin.c',
  name_prefix: '',
  dependencies: abi,
  build_by_default: false,
)

executable(
  'bench',
  'main.c',
  'played.c',
  'race.c',
  bench_families,
  contact_sources,
  include_directories: contact_folder,
  c_args: bench_flags,
  link_with: peers,
  link_depends: movers,
  dependencies: bench_dependencies,
  build_by_default: false,
)
