# The headers that plugins publish to each other.
contract_folders = ['ai/include', '../kits/combat/include', 'render/shared/include']
contracts = declare_dependency(dependencies: abi, include_directories: contract_folders)

subdir('ai')
subdir('assets/animation')
subdir('assets/gltf')
subdir('entities/basics')
subdir('entities/exhibit')
subdir('entities/pieces')
subdir('physics/bodies')
subdir('physics/collision')
subdir('physics/navigation')
subdir('render')
subdir('spatial/bvh')
subdir('spatial/grid')
subdir('spatial/search')
subdir('system/transport')
subdir('view')
if not get_option('server')
  subdir('system/audio')
  subdir('system/platform')
endif

plugin_options = {
  'name_prefix': '',
  'gnu_symbol_visibility': 'hidden',
  'link_args': '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
}

plugin_libraries = {}
foreach name, plugin : plugins
  libraries = plugin.get('dependencies', [])
  buildable = true
  foreach library : libraries
    buildable = buildable and library.found()
  endforeach
  if buildable
    plugin_libraries += {
      name: shared_library(
        name,
        plugin['sources'],
        dependencies: [contracts, libraries],
        install: true,
        install_dir: home / 'lib/cadre/plugins',
        kwargs: plugin_options,
      ),
    }
  endif
  summary(name, buildable ? 'built' : 'left out: a library is missing', section: 'Plugins')
endforeach
