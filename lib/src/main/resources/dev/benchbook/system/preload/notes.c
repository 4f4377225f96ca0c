/* Starts the library, and tells the worker what the process has got. */
#include "preload.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void note(const char *format, ...)
{
    char name[200] = "benchbook ";
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(name + 10, sizeof name - 10, format, arguments);
    va_end(arguments);
    int file = syscall(SYS_memfd_create, name, 0);
    if (file >= 0) {
        mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file, 0);
        close(file);
    }
}

/* The address of the malloc that the program's calls end in, behind this library's wrapper if there is one. */
static void *serving_malloc(void)
{
    void *first = dlsym(RTLD_DEFAULT, "malloc");
    Dl_info found, own;
    const ElfW(Sym) *symbol = NULL;

    if (!dladdr1(first, &found, (void **) &symbol, RTLD_DL_SYMENT) || !dladdr((void *) note, &own))
        return first;
    /* A program that is not position-independent has a stub for each function whose address it takes. */
    bool stub = symbol && symbol->st_shndx == SHN_UNDEF;
    return stub || found.dli_fbase == own.dli_fbase ? dlsym(RTLD_NEXT, "malloc") : first;
}

static __attribute__((constructor)) void start(void)
{
    void *serving = serving_malloc();

#ifdef PADDING
    if (serving == dlsym(RTLD_NEXT, "malloc")) /* and so not the program's own, whose blocks the wrapper must not get */
        note_placement();
#endif
#ifdef MOVE
    move_code();
#endif
    note("malloc %lx", (unsigned long) serving); /* the last note, so the worker knows that it has all */
}
