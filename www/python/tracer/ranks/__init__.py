"""Runs the ranks and carries their messages, in terms that are neither mpi4py's nor torch's."""
