# Each folder adds itself to `plugins`, as {name: {'sources', 'dependencies'}}. A plugin with a
# dependency that was not found is left out of the build.
plugins = example_plugins

# The header-only contracts that plugins publish to each other.
contract_folders = [
  'ai/include',
  'render_null/include',
  'render_vulkan/include',
  'soldier/include',
]
contracts = declare_dependency(dependencies: abi, include_directories: contract_folders)

for_players_only = ['audio_openal', 'platform_sdl', 'render_gl', 'render_vulkan']

foreach folder : [
  'ai',
  'animation',
  'audio_openal',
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
  'platform_sdl',
  'render_null',
  'render_vulkan',
  'render_gl', # After the shaders that it shares.
  'skirmish',
  'soldier',
  'spatial_bvh',
  'spatial_grid',
  'view',
  'weapons',
]
  if not (get_option('server') and folder in for_players_only)
    subdir(folder)
  endif
endforeach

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
