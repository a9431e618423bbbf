"""Results out: tables, written whole or not at all."""
