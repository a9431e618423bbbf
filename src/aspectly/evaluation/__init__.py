"""Labelled data and the scores measured on it."""
