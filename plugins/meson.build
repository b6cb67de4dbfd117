# Each folder adds itself to `plugins`, as {name: {'sources', 'dependencies'}}. A plugin with a
# dependency that was not found is left out of the build.
plugins = example_plugins

# The header-only contracts that plugins publish to each other.
contracts = declare_dependency(
  dependencies: abi,
  include_directories: [
    'ai/include',
    'soldier/include',
  ],
)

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
  'platform_sdl',
  'render_null',
  'render_vulkan',
  'skirmish',
  'soldier',
  'spatial_bvh',
  'spatial_grid',
  'view',
  'weapons',
]
  subdir(folder)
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
        kwargs: plugin_options,
      ),
    }
  endif
  summary(name, buildable ? 'built' : 'left out: a library is missing', section: 'Plugins')
endforeach
