/*
 * Preloaded into every process of a build. It starts a C or C++ compiler again with the words of $BENCHBOOK_CFLAGS as its
 * last arguments, so the flags hold whatever the makefile does with CFLAGS. $BENCHBOOK_COMPILATIONS gets a line for each
 * source file, which begins with + if the compiler had them and with - if not.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

/* Set for a compiler that has the flags, and so for those that it starts itself, as ccache and link-time optimisation do. */
#define ADDED "BENCHBOOK_CFLAGS_ADDED"
#define DRIVER "?(*-)@(cc|gcc|c++|g++|clang|clang++)?(-[0-9]*)"

static int matches(const char *text, const char *patterns) {
    return fnmatch(patterns, text, FNM_EXTMATCH) == 0;
}

static void log_sources(char sign, int argc, char **argv, const char *log) {
    int file = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    for (int i = 1; i < argc; i++) {
        if (matches(argv[i], "[!-]*.@(c|cc|cpp|cxx|c++|C)") && !matches(argv[i], "*@(conftest|CMake|meson-private)*")) {
            dprintf(file, "%c%s\n", sign, argv[i]);
        }
    }
    close(file);
}

__attribute__((constructor)) static void add_flags(int argc, char **argv) {
    const char *flags = getenv("BENCHBOOK_CFLAGS");
    const char *log = getenv("BENCHBOOK_COMPILATIONS");
    if (!flags || !log || argc < 2 || getenv(ADDED)) {
        return;
    }
    const char *name = basename(argv[0]);
    if (matches(name, "@(cc1|cc1plus)") || strcmp(argv[1], "-cc1") == 0) {
        log_sources('-', argc, argv, log); /* its driver has a name that is not known */
    } else if (matches(name, DRIVER) || (strcmp(name, "ccache") == 0 && matches(basename(argv[1]), DRIVER))) {
        wordexp_t more = {.we_offs = argc};
        char program[PATH_MAX];
        if (wordexp(flags, &more, WRDE_DOOFFS | WRDE_NOCMD) != 0) {
            fprintf(stderr, "error: the flags of cflags(...) are not words as a shell reads them. Quote them so: %s\n", flags);
            _exit(1);
        }
        memcpy(more.we_wordv, argv, argc * sizeof *argv);
        log_sources('+', argc, argv, log);
        setenv(ADDED, "1", 1);
        if (realpath("/proc/self/exe", program)) {
            execv(program, more.we_wordv);
        }
        perror("cannot add the flags to the compiler");
        _exit(1);
    }
}
