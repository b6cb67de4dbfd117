view_kernels = declare_dependency(
  sources: files('linear_blend.c', 'slerp.c'),
  include_directories: '.',
)

plugins += {
  'view': {
    'sources': files(
      'animator.c',
      'attachments.c',
      'batches.c',
      'bounds.c',
      'built_in_models.c',
      'corrections.c',
      'customs.c',
      'effects.c',
      'font.c',
      'frame.c',
      'game_views.c',
      'interpolation.c',
      'keys.c',
      'lens.c',
      'level.c',
      'models.c',
      'overlay.c',
      'particles.c',
      'picking.c',
      'plugin.c',
      'pointing.c',
      'presenters.c',
      'representations.c',
      'scene.c',
      'sync.c',
      'upload.c',
      'visibility.c',
    ),
    'dependencies': [view_kernels, stb],
  },
}
