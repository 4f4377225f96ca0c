/*
 * The library that is preloaded for the treatments of native code. All variants of an experiment get the same
 * instructions. Only the constants differ, and those are volatile so that the compiler cannot use them.
 */
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* Leaves a line for the worker, as the name of an empty mapping in /proc/PID/maps. Numbers are hexadecimal. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether the program has its own of C++'s operators new and delete. */
bool replaces_operators(void);

void note_placement(void);
void move_code(void);
