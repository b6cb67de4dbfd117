live_input = declare_dependency(
  include_directories: include_directories('../../../hosts/runtime/play'),
  dependencies: runtime_internals,
)

suites += {
  'clock': {'sources': files('test_clock.c'), 'dependencies': [live_input]},
  'devices': {'sources': files('test_devices.c'), 'dependencies': [live_input]},
  'drivers': {
    'sources': files('test_drivers.c'),
    'dependencies': [live_input],
    'plugins': ['animation', 'basics', 'gltf', 'render_null', 'spatial_bvh', 'view'],
  },
  'platform': {
    'sources': files('test_platform.c'),
    'dependencies': [live_input, plugins['platform_sdl']['dependencies']],
    'plugins': ['platform_sdl'],
  },
}
