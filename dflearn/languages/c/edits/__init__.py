"""Small edits of C text: the mutation operators, and the random edits that make a variant of a program."""
