"""The file system: reading within limits, staged writes, locks and temporary folders."""
