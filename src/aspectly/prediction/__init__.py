"""From distinct texts to cached predictions, in this process or on a Ray cluster."""
