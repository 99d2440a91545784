"""Runs a student's allreduce on symbols, and records what each rank does. `main.trace` is the entry."""
