"""Uploads in, catalogue versions out."""
