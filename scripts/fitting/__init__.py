"""Fits the coefficients in `shared/data`."""
