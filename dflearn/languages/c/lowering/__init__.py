"""A syntax tree to one typed control-flow automaton for each function."""
