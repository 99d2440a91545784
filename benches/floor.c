// Times the additions and copies of a ring allreduce of f32, with no messages: `floor RANKS BYTES THREADS` prints
// the median seconds. Each thread takes its part of every chunk round the ring, straight from one vector to the next.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UPS = 2, ROUNDS = 9 };

static size_t ranks, count, threads;
static float *vectors;

static float *vector_of(size_t rank) { return vectors + rank % ranks * count; }

static void add(float *restrict own, const float *restrict incoming, size_t length) {
  for (size_t at = 0; at < length; at++) own[at] += incoming[at];
}

static void *work(void *index) {
  size_t thread = (size_t)index, length = count / ranks;
  size_t first = thread * length / threads, share = (thread + 1) * length / threads - first;
  for (size_t chunk = 0; chunk < ranks; chunk++) {
    size_t start = chunk * length + first;
    for (size_t step = 0; step < 2 * (ranks - 1); step++) {
      float *from = vector_of(chunk + step) + start, *to = vector_of(chunk + step + 1) + start;
      if (step < ranks - 1) add(to, from, share);
      else memcpy(to, from, share * sizeof(float));
    }
  }
  return NULL;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static int ascending(const void *one, const void *other) {
  double gap = *(const double *)one - *(const double *)other;
  return (gap > 0) - (gap < 0);
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  ranks = atol(argv[1]), count = atol(argv[2]) / sizeof(float), threads = atol(argv[3]);
  vectors = malloc(ranks * count * sizeof(float));
  pthread_t started[threads];
  double times[WARM_UPS + ROUNDS];
  for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
    for (size_t at = 0; at < ranks * count; at++) vectors[at] = 1;
    double start = now();
    for (size_t thread = 0; thread < threads; thread++) pthread_create(&started[thread], NULL, work, (void *)thread);
    for (size_t thread = 0; thread < threads; thread++) pthread_join(started[thread], NULL);
    times[round] = now() - start;
    for (size_t at = 0; at < ranks * count; at++)
      if (vectors[at] != ranks) return 1;
  }
  qsort(times + WARM_UPS, ROUNDS, sizeof(double), ascending);
  printf("%.9f\n", times[WARM_UPS + ROUNDS / 2]);
  return 0;
}
