"""Results as documents, figures and widgets. Graphviz loads when a figure is first drawn."""
