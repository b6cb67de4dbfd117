kernel_dependencies = [abi, dependency('dl'), threads, xxhash]

kernel = declare_dependency(
  link_with: static_library(
    'cadre-kernel',
    'arena.c',
    'jobs.c',
    'layout.c',
    'layout_canonical.c',
    'layout_declare.c',
    'layout_initial.c',
    'layout_scrutiny.c',
    'library.c',
    'names.c',
    'registry.c',
    'services.c',
    include_directories: 'include',
    dependencies: kernel_dependencies,
  ),
  include_directories: 'include',
  dependencies: kernel_dependencies,
)
