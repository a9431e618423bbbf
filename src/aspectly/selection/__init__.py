"""Which reviews count: filters, duplicates, superseded reviews and each one's status."""
