"""The arrays of symbols that programs take for NumPy's."""
