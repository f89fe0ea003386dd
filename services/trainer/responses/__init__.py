"""Fits the response models of Wu et al., and tunes their decoders."""
