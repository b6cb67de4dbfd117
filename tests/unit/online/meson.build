tag_plugin = shared_library(
  'tag',
  'tag_plugin.c',
  dependencies: abi,
  kwargs: plugin_options,
  build_by_default: false,
)

online_match = declare_dependency(
  sources: files('link.c'),
  include_directories: include_directories('.', '../../../hosts/runtime/online'),
  dependencies: runtime_internals,
)

transport_internals = declare_dependency(
  include_directories: include_directories('../../../plugins/system/transport'),
  dependencies: plugins['net_enet']['dependencies'],
)

suites += {
  'online': {
    'sources': files(
      'match.c',
      'test_desyncs.c',
      'test_events.c',
      'test_guards.c',
      'test_mishaps.c',
      'test_online.c',
      'test_seats.c',
      'test_tables.c',
    ),
    'dependencies': [online_match],
    'plugins': ['animation', 'basics', 'gltf', 'render_null', 'shape_search', 'spatial_bvh', 'view'],
    'depends': [tag_plugin],
  },
  'transport': {
    'sources': files('../../../plugins/system/transport/cipher.c', 'test_transport.c'),
    'dependencies': [transport_internals],
    'plugins': ['net_enet'],
  },
  'bad_links': {
    'sources': [plugins['net_enet']['sources'], files('relay.c', 'test_bad_links.c')],
    'dependencies': [
      transport_internals,
      declare_dependency(compile_args: '-Dcadre_time_ns=simulated_time_ns'),
    ],
    'plugins': ['net_enet'],
  },
}
