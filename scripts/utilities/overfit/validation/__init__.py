"""Validation in time order: walk-forward, purged and combinatorial splits."""
