"""From opinions to figures: shares, the cost in stars, groups and trends."""
