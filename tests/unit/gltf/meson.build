if 'gltf' in plugin_libraries
  suites += {
    'gltf': {
      'sources': files(
        'fixture.c',
        'invariants.c',
        'test_real_files.c',
      ),
      'dependencies': plugins['gltf']['dependencies'],
      'plugins': ['gltf'],
    },
  }
endif
