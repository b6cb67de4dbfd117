suites += {
  'view': {
    'sources': files(
      'fixture.c',
      'models.c',
      'test_attachments.c',
      'test_clips.c',
      'test_game_views.c',
      'test_interpolation.c',
      'test_kernels.c',
      'test_pieces.c',
      'test_pointer.c',
      'test_poses.c',
      'test_reloads.c',
      'test_rendering.c',
      'test_scene.c',
      'test_text.c',
    ),
    'dependencies': [render_library, view_kernels],
    'plugins': ['animation', 'basics', 'pieces', 'spatial_bvh', 'view'],
  },
}
