"""From instructions to the graph that `flow` takes: blocks, what pointers point to, and the accesses of memory."""
