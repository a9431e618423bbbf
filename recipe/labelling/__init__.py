"""Draw passages to label, and turn a labeller's answers into stored labels."""
