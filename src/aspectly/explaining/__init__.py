"""Why an opinion was found."""
