// Times MPI_Allreduce of f32 sums, in place, for each size given. Rank 0 prints the median seconds of each.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UPS = 2, ROUNDS = 9 };

static int ascending(const void *one, const void *other) {
  double gap = *(const double *)one - *(const double *)other;
  return (gap > 0) - (gap < 0);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int argument = 1; argument < argc; argument++) {
    int count = atoi(argv[argument]) / sizeof(float);
    float *data = malloc(count * sizeof(float));
    double times[WARM_UPS + ROUNDS];
    for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
      for (int at = 0; at < count; at++) data[at] = rank + at % 7;
      MPI_Barrier(MPI_COMM_WORLD);
      double start = MPI_Wtime();
      MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
      times[round] = MPI_Wtime() - start;
      // Like ours, until the last rank ends.
      MPI_Allreduce(MPI_IN_PLACE, &times[round], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    qsort(times + WARM_UPS, ROUNDS, sizeof(double), ascending);
    if (rank == 0) printf("%.9f\n", times[WARM_UPS + ROUNDS / 2]);
    free(data);
  }
  MPI_Finalize();
  return 0;
}
