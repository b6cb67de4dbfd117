# The shipped games.
