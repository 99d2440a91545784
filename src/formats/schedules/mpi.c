/* @ALGORITHM@ @COLLECTIVE_NAME@ on @RANKS@ ranks, from allreduce-playground.@REMARK@
 *
 *   mpicc -O2 schedule.c -o schedule && mpirun -np @RANKS@ ./schedule
 *
 * At each size it checks the schedule against MPI's own collective and times both. A mismatch ends it
 * with status 1. Paste what it prints into the playground, under "Your cluster".
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The scenario ---- */

enum { ALLREDUCE, REDUCE, BROADCAST, REDUCE_SCATTER, ALLGATHER, GATHER, SCATTER, ALLTOALL };
enum { SUM, PROD, MIN, MAX };
enum { RANKS = @RANKS@, CHUNKS = @CHUNKS@, BUFFERS = @BUFFERS@ };
static const int collective = @COLLECTIVE@, operation = @OPERATOR@, root = @ROOT@;
/* Above 0, the ranks below this and the rest each end with the other group's reduction. */
static const int first_group = @FIRST_GROUP@;
/* The sweep ends at `largest` elements, and each count is a multiple of `multiple`. */
static const long largest = @LARGEST@, multiple = @MULTIPLE@;
static const int sends_empty = @SENDS_EMPTY@;

typedef @ELEMENT@ element;
#define DATATYPE @DATATYPE@
#define OPERATOR MPI_@OPERATOR@
#define COMBINE(a, b) (@COMBINED@)

/* ---- The schedule ---- */

/* Each rule cuts the chunks of the one before. */
enum { EVEN, ROUNDED_UP, HALVED };
static const struct { int rule; long chunks; } cuts[] = {@CUTS@};

/* Runs of chunks: the first, and the one after the last. */
static const struct { int first, end; } ranges[] = {
@RANGES@    {0, 0}};

/* `count` of the ranges from `first`, in one buffer. Buffer 0 is the data, and the others are scratch. */
typedef struct { int buffer, first, count; } Span;

enum { SEND, RECEIVE, LOCAL };
enum { KEEP, OVERWRITE, OWN_FIRST, INCOMING_FIRST };
typedef struct { int rank, verb, peer, tag, merge; Span span, source; } Operation;

/* Each rank does its own rows, in order. */
static const Operation operations[] = {
@OPERATIONS@    {-1, SEND, 0, 0, KEEP, {0, 0, 0}, {0, 0, 0}}};

/* ---- Running it ---- */

static int rank;
static const Operation *own, *own_end;
static long starts[CHUNKS + 1];
static element *buffers[BUFFERS], *outbox, *inbox;
static MPI_Request *requests;

static void *allocate(long count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory) {
        fprintf(stderr, "rank %d is out of memory\n", rank);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    return memory;
}

static long least(long a, long b) { return a < b ? a : b; }

/* Where a chunk starts when one rule cuts `length` elements. */
static long start_under(int rule, long chunks, long length, long chunk) {
    if (chunk == chunks) return length;
    if (rule == EVEN) return chunk * (length / chunks) + least(chunk, length % chunks);
    if (rule == ROUNDED_UP) return least(length, chunk * ((length + chunks - 1) / chunks));
    if (chunks == 1) return 0;
    if (chunk < chunks / 2) return start_under(rule, chunks / 2, length / 2, chunk);
    return length / 2 + start_under(rule, chunks / 2, length - length / 2, chunk - chunks / 2);
}

static void cut(long count) {
    for (long chunk = 0; chunk < CHUNKS; chunk++) {
        long start = 0, length = count, within = CHUNKS;
        for (size_t level = 0; level < sizeof cuts / sizeof *cuts; level++) {
            within /= cuts[level].chunks;
            long part = chunk / within % cuts[level].chunks;
            long offset = start_under(cuts[level].rule, cuts[level].chunks, length, part);
            length = start_under(cuts[level].rule, cuts[level].chunks, length, part + 1) - offset;
            start += offset;
        }
        starts[chunk] = start;
    }
    starts[CHUNKS] = count;
}

static long length_of(Span span) {
    long length = 0;
    for (int at = span.first; at < span.first + span.count; at++)
        length += starts[ranges[at].end] - starts[ranges[at].first];
    return length;
}

static void pack(Span span, element *into) {
    for (int at = span.first; at < span.first + span.count; at++) {
        long start = starts[ranges[at].first], length = starts[ranges[at].end] - start;
        memcpy(into, buffers[span.buffer] + start, (size_t)length * sizeof *into);
        into += length;
    }
}

static void unpack(const element *from, Span span, int merge) {
    for (int at = span.first; at < span.first + span.count; at++) {
        long start = starts[ranges[at].first], length = starts[ranges[at].end] - start;
        element *to = buffers[span.buffer] + start;
        if (merge == OVERWRITE) memcpy(to, from, (size_t)length * sizeof *to);
        if (merge == OWN_FIRST) for (long i = 0; i < length; i++) to[i] = COMBINE(to[i], from[i]);
        if (merge == INCOMING_FIRST) for (long i = 0; i < length; i++) to[i] = COMBINE(from[i], to[i]);
        from += length;
    }
}

/* Sends go out from a copy, so no step waits for its receiver, whatever MPI buffers. */
static void run_schedule(void) {
    element *free_room = outbox;
    int sent = 0;
    for (const Operation *op = own; op < own_end; op++) {
        int length = (int)length_of(op->span);
        if (length == 0 && !sends_empty) continue;
        if (op->verb == SEND) {
            pack(op->span, free_room);
            MPI_Isend(free_room, length, DATATYPE, op->peer, op->tag, MPI_COMM_WORLD, &requests[sent++]);
            free_room += length;
            continue;
        }
        if (op->verb == LOCAL) pack(op->source, inbox);
        else MPI_Recv(inbox, length, DATATYPE, op->peer, op->tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        unpack(inbox, op->span, op->merge);
    }
    MPI_Waitall(sent, requests, MPI_STATUSES_IGNORE);
}

/* ---- Checking it ---- */

static element *input, *expected;
static MPI_Comm group = MPI_COMM_NULL, between_groups = MPI_COMM_NULL;
static int block_starts[RANKS], block_lengths[RANKS];

/* Small whole numbers that differ by rank and place, so that any order of combining is exact. */
static element value_at(long i) {
    uint32_t hash = ((uint32_t)i * 2654435761u ^ (uint32_t)(rank + 1) * 2246822519u) * 3266489917u >> 16;
    if (operation == PROD) return (element)(i % RANKS == rank ? 2 + hash % 5 : 1);
    if (operation != SUM) return (element)(hash % 251);
    if (sizeof(element) > 1) return (element)(1 + hash % 251);
    return (element)(RANKS <= 255 ? 1 + hash % (RANKS <= 255 ? 255 / RANKS : 1) : (rank + i) % RANKS < 255);
}

static void run_library(int count) {
    MPI_Comm all = MPI_COMM_WORLD;
    int start = block_starts[rank], length = block_lengths[rank];
    switch (collective) {
    case ALLREDUCE: MPI_Allreduce(input, expected, count, DATATYPE, OPERATOR, first_group ? between_groups : all); break;
    case REDUCE: MPI_Reduce(input, expected, count, DATATYPE, OPERATOR, root, all); break;
    case BROADCAST: MPI_Bcast(expected, count, DATATYPE, root, all); break;
    case REDUCE_SCATTER: MPI_Reduce_scatter(input, expected + start, block_lengths, DATATYPE, OPERATOR, all); break;
    case ALLGATHER: MPI_Allgatherv(input + start, length, DATATYPE, expected, block_lengths, block_starts, DATATYPE, all); break;
    case GATHER: MPI_Gatherv(input + start, length, DATATYPE, expected, block_lengths, block_starts, DATATYPE, root, all); break;
    case SCATTER: MPI_Scatterv(input, block_lengths, block_starts, DATATYPE, expected + start, length, DATATYPE, root, all); break;
    case ALLTOALL: MPI_Alltoall(input, length, DATATYPE, expected, length, DATATYPE, all); break;
    }
}

static int matches(long count) {
    int has_block = collective == REDUCE_SCATTER || collective == SCATTER;
    long start = has_block ? block_starts[rank] : 0, end = has_block ? start + block_lengths[rank] : count;
    if ((collective == REDUCE || collective == GATHER) && rank != root) return 1;
    for (long i = start; i < end; i++) {
        if (buffers[0][i] == expected[i]) continue;
        fprintf(stderr, "mismatch on rank %d at element %ld of %ld: the schedule gives %g and MPI gives %g\n",
                rank, i, count, (double)buffers[0][i], (double)expected[i]);
        return 0;
    }
    return 1;
}

/* The mean over some rounds of the slowest rank's time, after one round to warm up. */
static double seconds_of(int is_library, long count) {
    int rounds = (int)least(20, 1 + (1L << 20) / (count + 1));
    double total = 0;
    for (int round = 0; round <= rounds; round++) {
        memcpy(is_library ? expected : buffers[0], input, (size_t)count * sizeof *input);
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        if (is_library) run_library((int)count); else run_schedule();
        double taken = MPI_Wtime() - start, slowest;
        MPI_Allreduce(&taken, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (round > 0) total += slowest;
    }
    return total / rounds;
}

static int check_and_time(long count) {
    cut(count);
    for (int block = 0; block < RANKS && CHUNKS % RANKS == 0; block++) {
        block_starts[block] = (int)starts[block * (CHUNKS / RANKS)];
        block_lengths[block] = (int)starts[(block + 1) * (CHUNKS / RANKS)] - block_starts[block];
    }
    long sent = 0;
    for (const Operation *op = own; op < own_end; op++) sent += op->verb == SEND ? length_of(op->span) : 0;
    outbox = allocate(sent, sizeof *outbox);
    double ours = seconds_of(0, count), theirs = seconds_of(1, count);
    free(outbox);
    int is_right = matches(count), all_are_right;
    MPI_Allreduce(&is_right, &all_are_right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0 && all_are_right) printf("%14ld %14.3f %14.3f\n", count * (long)sizeof(element), ours * 1e6, theirs * 1e6);
    return all_are_right;
}

int main(int argc, char **argv) {
    int size, is_right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != RANKS) {
        if (rank == 0) fprintf(stderr, "This schedule is for %d ranks, not %d. Use mpirun -np %d.\n", RANKS, size, RANKS);
        MPI_Finalize();
        return 2;
    }
    for (own = operations; own->rank >= 0 && own->rank < rank; own++) {}
    for (own_end = own; own_end->rank == rank; own_end++) {}
    if (first_group) {
        MPI_Comm_split(MPI_COMM_WORLD, rank < first_group, rank, &group);
        MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < first_group ? first_group : 0, 0, &between_groups);
    }
    for (int buffer = 0; buffer < BUFFERS; buffer++) buffers[buffer] = allocate(largest, sizeof(element));
    input = allocate(largest, sizeof *input);
    expected = allocate(largest, sizeof *expected);
    inbox = allocate(largest, sizeof *inbox);
    requests = allocate(own_end - own, sizeof *requests);
    for (long i = 0; i < largest; i++) input[i] = value_at(i);

    if (rank == 0) printf("# @ALGORITHM@ @COLLECTIVE_NAME@\n# ranks: %d\n%14s %14s %14s\n", RANKS, "bytes", "time(us)", "library(us)");
    for (long count = multiple; is_right && count < largest; count *= 2) is_right = check_and_time(count);
    is_right = is_right && check_and_time(largest);
    if (rank == 0 && is_right) printf("# Every size matches MPI.\n");
    MPI_Finalize();
    return !is_right;
}
