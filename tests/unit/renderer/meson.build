vulkan_loader = dependency('vulkan', required: false)
x11 = dependency('x11', required: false)
if not vulkan_loader.found()
  subdir_done()
endif

vulkan_shim = shared_module(
  'vulkan_shim',
  'shim.c',
  name_prefix: '',
  c_args: '-DREAL_LOADER="@0@/libvulkan.so.1"'.format(vulkan_loader.get_variable('libdir')),
  link_args: '-Wl,-soname,libvulkan.so.1',
  build_by_default: false,
)

studio = declare_dependency(
  link_with: static_library(
    'studio',
    'load_shim.c',
    'studio.c',
    dependencies: [harness, stb],
    build_by_default: false,
  ),
)

suites += {
  'pictures': {
    'sources': files('geometry.c', 'light.c', 'materials.c', 'pictures.c', 'views.c'),
    'dependencies': studio,
    'plugins': ['render_vulkan'],
  },
  'renderer_lifetime': {
    'sources': files('lifetime.c'),
    'dependencies': studio,
    'plugins': ['render_null', 'render_vulkan'],
    'depends': [vulkan_shim],
  },
}
if x11.found()
  suites += {
    'renderer_window': {
      'sources': files('window.c'),
      'dependencies': [studio, x11],
      'plugins': ['render_vulkan'],
      'depends': [vulkan_shim],
    },
  }
endif
