# The installed tree. The host finds the rest from its own folder, so everything but the program
# has a fixed place relative to it, and the tree can be moved.
root = meson.project_source_root()

header_folders = [root / 'abi']
foreach folder : contract_folders
  header_folders += root / 'plugins' / folder
endforeach
host_header_folders = [root / 'kernel/include', root / 'os/include']
foreach folder : runtime_header_folders
  host_header_folders += root / 'hosts/runtime' / folder
endforeach

foreach folder : header_folders
  install_subdir(folder / 'cadre', install_dir: home / 'include')
endforeach
foreach folder : host_header_folders
  install_subdir(folder, strip_directory: true, install_dir: home / 'include/cadre-host')
endforeach
meson.add_install_script(python, files('c_linkage.py'), home / 'include/cadre-host')

foreach name : shipped_games
  install_subdir(
    root / 'examples' / name,
    exclude_directories: 'build',
    install_dir: home / 'share/cadre/games',
  )
endforeach
install_subdir(
  root / 'examples/template',
  exclude_directories: 'build',
  install_dir: home / 'share/cadre',
)
install_subdir(root / 'docs', install_dir: home / 'share/doc/cadre')
foreach name : ['embed', 'fireworks']
  install_subdir(
    root / 'examples' / name,
    exclude_directories: 'build',
    install_dir: home / 'share/doc/cadre/examples',
  )
endforeach
install_data(root / 'README.md', root / 'CHANGELOG.md', install_dir: home / 'share/doc/cadre')
install_data('cadre.bash', rename: 'cadre', install_dir: home / 'share/bash-completion/completions')

if meson.can_run_host_binaries()
  product += custom_target(
    output: 'cadre.1',
    command: [python, files('man_page.py'), cadre],
    capture: true,
    install: true,
    install_dir: home / 'share/man/man1',
  )
endif

# pkg-config files for the installed tree, and others in pkgconfig/ for the build folder itself.
described = {
  'version': meson.project_version(),
  'determinism_flags': ' '.join(determinism_flags),
  'host_requires': 'jansson libxxhash libzstd stb',
}
installed = described + {
  'bindir': '${pcfiledir}/../..' / fs.name(get_option('bindir')),
  'plugin_includes': '-I${pcfiledir}/../../include',
  'host_includes': '-I${pcfiledir}/../../include/cadre-host',
  'host_library_folders': '-L${pcfiledir}/../cadre',
}
built = meson.project_build_root()
library_folders = []
foreach folder : ['hosts/runtime', 'kernel', 'os', 'plugins/render/shared']
  library_folders += built / folder
endforeach
uninstalled = described + {
  'bindir': built,
  'plugin_includes': '-I"' + '" -I"'.join(header_folders) + '"',
  'host_includes': '-I"' + '" -I"'.join(host_header_folders) + '"',
  'host_library_folders': '-L"' + '" -L"'.join(library_folders) + '"',
}
foreach name : ['cadre', 'cadre-host', 'cadre-render']
  configure_file(
    input: name + '.pc.in',
    output: name + '.pc',
    configuration: installed,
    install_dir: home / 'lib/pkgconfig',
  )
  # pkg-config prefers a file with this ending.
  configure_file(
    input: name + '.pc.in',
    output: name + '-uninstalled.pc',
    configuration: uninstalled,
  )
endforeach
run_command('ln', '-sfn', meson.current_build_dir(), built / 'pkgconfig', check: true)
run_command('ln', '-sfn', root / 'examples/template', built / 'template', check: true)

# For a project that has Cadre as a subproject.
foreach name, declared : {
  'cadre': contracts,
  'cadre-host': [contracts, runtime],
  'cadre-render': render_library,
}
  meson.override_dependency(
    name,
    declare_dependency(dependencies: declared, variables: {'bindir': built}),
  )
endforeach
meson.override_find_program('cadre', cadre)
