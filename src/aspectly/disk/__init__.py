"""Careful use of the file system: staged writes, locks and temporary folders."""
