project('towers', 'c', default_options: ['c_std=c17', 'buildtype=debugoptimized'])

cadre = dependency('cadre')
host = find_program('cadre', dirs: cadre.get_variable('bindir'))

# The host finds it by name in build/, beside game.json.
plugin = shared_library(
  'towers',
  import('fs').read('sources.txt').split(),
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  dependencies: cadre,
)

test('conforms', host, args: ['conform', plugin], timeout: 120)
