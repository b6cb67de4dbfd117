project('my_plugin', 'c', default_options: ['c_std=c17', 'buildtype=debugoptimized'])

cadre = dependency('cadre')
host = find_program('cadre', dirs: cadre.get_variable('bindir'))

# The host finds it by name in build/, beside game.json.
plugin = shared_library(
  'my_plugin',
  'my_plugin.c',
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  dependencies: cadre,
)

test('conforms', host, args: ['conform', plugin], timeout: 120)
test(
  'rover',
  find_program('python3'),
  args: [files('test_rover.py'), host.full_path()],
  env: {'CADRE_PLUGIN_PATH': meson.current_build_dir()},
  depends: plugin,
)
