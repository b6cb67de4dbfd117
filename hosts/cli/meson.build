# The root meson.build links these, so that the program is at the top of the build folder.
cli_sources = files(
  'arguments.c',
  'main.c',
  'output.c',
)
cli_dependencies = [game]
