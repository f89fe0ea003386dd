"""Scores verses and promotes models."""
