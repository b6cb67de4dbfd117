contracts = declare_dependency(include_directories: 'include', dependencies: contracts)

plugins += {'render_null': {'sources': files('render_null.c')}}
