suites += {
  'animation': {
    'sources': files('made_model.c', 'reference_pose.c', 'test_animation.c'),
    'plugins': ['animation'],
  },
  'animation_files': {
    'sources': files('made_model.c', 'test_animation_files.c'),
    'dependencies': [jansson],
    'plugins': ['animation', 'gltf'],
  },
}
