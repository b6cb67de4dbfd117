suites += {
  'view': {
    'sources': files(
      'models.c',
      'studio.c',
      'test_attachments.c',
      'test_game_views.c',
      'test_interpolation.c',
      'test_kernels.c',
      'test_pointer.c',
      'test_poses.c',
      'test_rendering.c',
      'test_scene.c',
      'test_text.c',
    ),
    'dependencies': [view_kernels],
    'plugins': ['animation', 'basics', 'spatial_bvh', 'view'],
  },
}
