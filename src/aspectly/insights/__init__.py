"""Figures drawn from many opinions."""
