# The game library, and the programs over it.
