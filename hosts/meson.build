# The runtime library, and the programs over it.
subdir('runtime')
subdir('conform')
subdir('cli')
