"""A run from start to end: analyse, add to, rebuild or combine run folders."""
