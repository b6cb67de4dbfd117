kernel = declare_dependency(include_directories: 'include', dependencies: abi)
