"""The stand-in for torch, over the same arrays."""
