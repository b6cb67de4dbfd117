fixture = declare_dependency(
  link_with: static_library(
    'fixture',
    'geometry.c',
    'lifetime.c',
    'light.c',
    'materials.c',
    'fixture.c',
    'views.c',
    dependencies: [harness, render_library, stb],
    build_by_default: false,
  ),
  dependencies: render_library,
)

suites += {
  'render_null': {
    'sources': files('test_null.c'),
    'dependencies': fixture,
    'plugins': ['render_null'],
  },
  'render_gl': {
    'sources': files('test_gl.c'),
    'dependencies': [fixture, dependency('epoxy', required: false)],
    'plugins': ['render_gl'],
  },
}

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

suites += {
  'render_vulkan': {
    'sources': files('load_shim.c', 'test_vulkan.c'),
    'dependencies': fixture,
    'plugins': ['render_vulkan'],
    'depends': [vulkan_shim],
  },
}
if x11.found()
  suites += {
    'render_vulkan_window': {
      'sources': files('load_shim.c', 'test_vulkan_window.c'),
      'dependencies': [fixture, x11],
      'plugins': ['render_vulkan'],
      'depends': [vulkan_shim],
    },
  }
endif
