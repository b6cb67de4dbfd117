project(
  'cadre',
  'c',
  version: '1.0.0',
  meson_version: '>=1.0.0',
  # Release means -O3; gcc 12 does not vectorise a plain update loop at -O2.
  default_options: ['buildtype=release', 'c_std=c17', 'cpp_std=c++17', 'warning_level=3'],
)

cc = meson.get_compiler('c')
has_cpp = add_languages('cpp', required: false, native: false)
python = find_program('python3')
fs = import('fs')

# The folder above the installed program's, in which all the rest is installed.
home = fs.parent(get_option('prefix') / get_option('bindir'))

add_project_arguments(
  '-D_GNU_SOURCE',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wvla',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  # Messages are cut to fit their buffers on purpose.
  cc.get_supported_arguments('-Wno-format-truncation'),
  language: 'c',
)

libm = cc.find_library('m')
threads = dependency('threads')
xxhash = dependency('libxxhash')
# Where the library has it, XXH3 picks its vector width at run time. The hashes are the same.
if cc.has_function('XXH3_64bits_dispatch', dependencies: xxhash) and cc.has_header('xxh_x86dispatch.h')
  xxhash = declare_dependency(dependencies: xxhash, compile_args: '-DHAVE_XXH3_DISPATCH')
endif
jansson = dependency('jansson')
stb = dependency('stb')

subdir('abi')
subdir('os')
subdir('kernel')

# Each plugin's folder adds {name: {'sources', 'dependencies'}} to this. A plugin with a dependency
# that was not found is left out of the build.
plugins = {}
subdir('examples')
subdir('kits')
subdir('plugins')
subdir('hosts')

# AddressSanitizer lets a plugin throw an exception only if C++'s library was there from the start.
sanitizer_links = []
if has_cpp and get_option('b_sanitize').contains('address')
  sanitizer_links = ['-Wl,--push-state,--no-as-needed,-lstdc++,--pop-state']
endif

# It finds plugins/ and games/ beside itself.
cadre = executable(
  'cadre',
  cli_sources,
  c_args: '-DCADRE_VERSION="@0@"'.format(meson.project_version()),
  dependencies: cli_dependencies,
  link_args: sanitizer_links,
  install: true,
)

# What a user runs, without the tests that `all` builds too.
product = [cadre]
foreach name, library : plugin_libraries
  product += library
endforeach
subdir('packaging')
alias_target('product', product)

if get_option('tests').enabled() or get_option('tests').auto() and not meson.is_subproject()
  subdir('tests')
endif
