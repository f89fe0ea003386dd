"""Celery beat: scheduled retraining, housekeeping, and the metrics of the whole installation."""
