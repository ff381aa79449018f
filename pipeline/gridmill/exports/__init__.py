"""The `export` command: writes a dataset in formats for training, for puzzle apps and for printing."""
