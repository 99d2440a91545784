// The messages of a ring or of halving-doubling on 64 KiB, for SMPI to simulate. Nothing is added up.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 65536 };
static char out[BYTES], in[BYTES];

static void swap(int to, int from, int bytes) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, to, 0, in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (strcmp(argv[1], "ring") == 0) {
    for (int step = 0; step < 2 * (size - 1); step++) swap((rank + 1) % size, (rank + size - 1) % size, BYTES / size);
  } else {
    for (int apart = 1; apart < size; apart *= 2) swap(rank ^ apart, rank ^ apart, BYTES / apart / 2);
    for (int apart = size / 2; apart > 0; apart /= 2) swap(rank ^ apart, rank ^ apart, BYTES / apart / 2);
  }
  if (rank == 0) printf("simulated %.9g\n", MPI_Wtime());
  MPI_Finalize();
  return 0;
}
