kernel_sources = []
subdir('fields')
subdir('registry')
subdir('world')

kernel_dependencies = [abi, os]

kernel = declare_dependency(
  link_with: static_library(
    'cadre-kernel',
    kernel_sources,
    include_directories: 'include',
    dependencies: kernel_dependencies,
    install: true,
    install_dir: home / 'lib/cadre',
  ),
  include_directories: 'include',
  dependencies: kernel_dependencies,
)
