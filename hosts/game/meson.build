game_sources = files(
  'asset_names.c',
  'catalogue.c',
  'definitions.c',
  'derived_model.c',
  'field_reader.c',
  'field_schema.c',
  'field_visitor.c',
  'field_writer.c',
  'game.c',
  'game_files.c',
  'game_schema.c',
  'gathering.c',
  'installation.c',
  'json_text.c',
  'json_values.c',
  'level.c',
  'named_assets.c',
  'paths.c',
  'plugin_search.c',
  'posed_bounds.c',
  'referents.c',
  'roster.c',
  'settings.c',
  'spawning.c',
  'spelling.c',
  'text_file.c',
  'wiring.c',
)

subdir('online')
subdir('play')
subdir('reload')
subdir('state')
game_sources += online_sources + play_sources + reload_sources + state_sources
game_dependencies = [kernel, jansson, stb, xxhash, dependency('libzstd')]

game = declare_dependency(
  link_with: static_library(
    'cadre_game',
    game_sources,
    include_directories: 'include',
    dependencies: game_dependencies,
    install: true,
    install_dir: home / 'lib/cadre',
  ),
  include_directories: 'include',
  dependencies: game_dependencies,
)
