/*
 * Preloaded into every process of a build. In a linker, it records the command in a new directory in $BENCHBOOK_LINKS,
 * so that the link can be done again. The file "command" has the working directory and then the argv, and
 * "environment" has the variables that a link can depend on; each item ends with a NUL.
 */
#define _GNU_SOURCE
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int matches(const char *text, const char *patterns) {
    return fnmatch(patterns, text, FNM_EXTMATCH) == 0;
}

static FILE *create(const char *directory, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return fopen(path, "w");
}

static void write_item(FILE *file, const char *item) {
    fwrite(item, 1, strlen(item) + 1, file);
}

/* The build's own objects and response files are kept by hard links, as the compiler deletes its temporary ones. */
static void write_argument(FILE *file, const char *argument, const char *directory, int number, const char *build) {
    int response = argument[0] == '@';
    const char *input = argument + response;
    char kept[2 * PATH_MAX];
    snprintf(kept, sizeof kept, "%s%s/%d%s", response ? "@" : "", directory, number, response ? "" : ".o");
    int own = (response || matches(input, "*.o")) && (input[0] != '/' || strncmp(input, build, strlen(build)) == 0);
    write_item(file, own && link(input, kept + response) == 0 ? kept : argument);
}

__attribute__((constructor)) static void record(int argc, char **argv, char **variables) {
    const char *links = getenv("BENCHBOOK_LINKS");
    const char *build = getenv("BENCHBOOK_BUILD");
    char directory[PATH_MAX];
    char working[PATH_MAX];
    if (!links || !build || argc < 2 || !matches(basename(argv[0]), "?(*-)@(ld|ld.bfd|ld.gold|ld.lld|ld.mold|mold)")) {
        return;
    }
    snprintf(directory, sizeof directory, "%s/XXXXXX", links);
    if (!getcwd(working, sizeof working) || !mkdtemp(directory)) {
        return;
    }
    FILE *environment = create(directory, "environment");
    FILE *command = create(directory, "command");
    if (!environment || !command) {
        return;
    }
    for (char **variable = variables; *variable; variable++) {
        if (matches(*variable, "@(PATH|TMPDIR|COLLECT_*|COMPILER_PATH|GCC_EXEC_PREFIX|*LIBRARY_PATH|LD_RUN_PATH)=*")) {
            write_item(environment, *variable);
        }
    }
    write_item(command, working);
    for (int i = 0; i < argc; i++) {
        write_argument(command, argv[i], directory, i, build);
    }
    fclose(environment);
    fclose(command);
}
