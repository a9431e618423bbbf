"""The exported tables. They are written, and never read back."""
