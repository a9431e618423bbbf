"""A run: from input files to an output folder."""
