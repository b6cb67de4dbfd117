# The game library, and the programs over it.
subdir('game')
subdir('conform')
subdir('cli')
