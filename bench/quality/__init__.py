"""The parts of `bench.verses`."""
