"""Fits models and exports them to ONNX."""

import os

# Set before torch loads. By default its threads spin while they wait for each other, so that whenever another process
# takes a core, as a generator does, training runs at a tenth of one thread's speed.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "5000")  # a moment, which spares most of the cost of sleeping
