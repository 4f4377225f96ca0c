/*
 * Loads that slices could mismeasure, for the calibration benchmark.
 *
 *   loads ring KB STEPS      dependent loads around a ring with one link in each cache line
 *   loads map MB HOW         maps, touches and frees memory: "piecemeal", in one "call", or freed by the "exit"
 *   loads threads N STEPS    shares arithmetic among threads
 *   loads meet HOW TIMES     two threads that wait for each other, by "spinning" or by "sleeping"
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, MB = 1 << 20, MOST_THREADS = 64, STEPS_BETWEEN_MEETINGS = 20000 };

struct line {
    struct line *next;
    char rest[56];
};

static volatile unsigned long sink;
static atomic_long arrivals;
static pthread_barrier_t barrier;
static bool spinning;

static void compute(long steps)
{
    unsigned long value = 1;
    while (steps-- > 0)
        value = value * 2862933555777941757UL + (value >> 29);
    sink = value;
}

static void ring(long kilobytes, long steps)
{
    long count = kilobytes * 1024 / sizeof(struct line);
    struct line *lines = aligned_alloc(PAGE, count * sizeof *lines), *at = lines;
    lines[0].next = lines;
    for (long i = 1; i < count; i++) {
        struct line *before = lines + random() % i;
        lines[i].next = before->next;
        before->next = lines + i;
    }
    while (steps-- > 0)
        at = at->next;
    sink = (unsigned long) at;
}

static void map(long megabytes, const char *how)
{
    int populate = strcmp(how, "call") == 0 ? MAP_POPULATE : 0;
    char *memory = mmap(NULL, megabytes * MB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | populate, -1, 0);
    if (memory == MAP_FAILED)
        exit(1);
    for (long at = 0; at < megabytes * MB; at += PAGE)
        memory[at] = 1;
    compute(50000000);
    for (long at = 0; strcmp(how, "exit") != 0 && at < megabytes; at++)
        munmap(memory + at * MB, MB);
}

static void *share(void *steps)
{
    compute((long) steps);
    return NULL;
}

static void *meet(void *times)
{
    for (long meeting = 1; meeting <= (long) times; meeting++) {
        compute(STEPS_BETWEEN_MEETINGS);
        if (spinning)
            for (arrivals++; arrivals < 2 * meeting;)
                continue;
        else
            pthread_barrier_wait(&barrier);
    }
    return NULL;
}

static void in_threads(long count, void *(*work)(void *), long amount)
{
    pthread_t threads[MOST_THREADS];
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, work, (void *) amount);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    if (strcmp(argv[1], "ring") == 0) {
        ring(atol(argv[2]), atol(argv[3]));
    } else if (strcmp(argv[1], "map") == 0) {
        map(atol(argv[2]), argv[3]);
    } else if (strcmp(argv[1], "threads") == 0) {
        in_threads(atol(argv[2]), share, atol(argv[3]) / atol(argv[2]));
    } else {
        spinning = strcmp(argv[2], "spinning") == 0;
        pthread_barrier_init(&barrier, NULL, 2);
        in_threads(2, meet, atol(argv[3]));
    }
    return 0;
}
