"""The `mpi4py` that programs import. Its signatures, defaults and errors are those of mpi4py on Open MPI."""
