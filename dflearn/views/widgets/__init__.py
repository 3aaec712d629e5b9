"""The live views. The only importer of ipywidgets."""
