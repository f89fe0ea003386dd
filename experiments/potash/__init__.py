"""Potash et al., GhostWriter: Using an LSTM for Automatic Rap Lyric Generation (2015)."""
