"""What the sections of `python -m bench` stand on."""
