"""Data flow as the textbook has it: a graph, one solver, reaching definitions, pairs and paths, in no language."""
