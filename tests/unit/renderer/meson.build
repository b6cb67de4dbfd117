studio = files('studio.c')

suites += {
  'pictures': {
    'sources': [studio, files('geometry.c', 'light.c', 'materials.c', 'pictures.c', 'views.c')],
    'dependencies': stb,
    'plugins': ['render_vulkan'],
  },
}
