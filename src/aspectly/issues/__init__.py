"""Group concrete statements into issues, by what they say."""
