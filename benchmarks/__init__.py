"""Commands that measure the figures in the docs. Run them from the checkout: `python -m`."""
