# The root meson.build links these, so that the program is at the top of the build folder.
cli_sources = files(
  'arguments.c',
  'inspect.c',
  'installed.c',
  'main.c',
  'output.c',
  'plugins.c',
  'schema.c',
)
cli_dependencies = [game]
