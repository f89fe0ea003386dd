"""Fits models and exports them to ONNX."""
