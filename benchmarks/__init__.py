"""Whole-process measurements, each beside a peer in the same run."""
