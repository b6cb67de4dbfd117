# Its functions are all inline.
view_cglm = dependency('cglm', include_type: 'system').partial_dependency(compile_args: true)

view_kernels = declare_dependency(
  sources: files('entities/slerp.c', 'poses/half_blend.c', 'poses/linear_blend.c'),
  include_directories: '.',
)

plugins += {
  'view': {
    'sources': files(
      'cameras/default_camera.c',
      'cameras/game_views.c',
      'cameras/projection.c',
      'cameras/shadow_camera.c',
      'draws/batches.c',
      'draws/interpolation.c',
      'draws/level.c',
      'draws/visibility.c',
      'effects/effects.c',
      'effects/particles.c',
      'entities/attachments.c',
      'entities/bounds.c',
      'entities/corrections.c',
      'entities/hierarchy.c',
      'entities/representations.c',
      'frame.c',
      'models/built_in_models.c',
      'models/models.c',
      'models/upload.c',
      'plugin.c',
      'poses/animator.c',
      'poses/animator_pool.c',
      'scene/custom_representations.c',
      'scene/picking.c',
      'scene/presenters.c',
      'scene/scene_api.c',
      'storage/key_map.c',
      'storage/memory.c',
      'storage/radix_sort.c',
      'sync.c',
      'ui/font.c',
      'ui/live_input.c',
      'ui/overlay.c',
      'ui/pointer.c',
      'ui/text.c',
      'ui/widgets.c',
    ),
    'dependencies': [view_kernels, view_cglm, stb],
  },
}
