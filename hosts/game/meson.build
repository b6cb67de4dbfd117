game_sources = files(
  'json_values.c',
  'spelling.c',
)
game_dependencies = [kernel, jansson]

game = declare_dependency(
  link_with: static_library(
    'cadre_game',
    game_sources,
    include_directories: 'include',
    dependencies: game_dependencies,
  ),
  include_directories: 'include',
  dependencies: game_dependencies,
)
