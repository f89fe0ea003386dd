"""Writes verses on ONNX Runtime."""
