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

/* The function of this name that the program's calls end in, behind this library's wrapper if there is one. */
static void *serving(const char *name)
{
    void *first = dlsym(RTLD_DEFAULT, name);
    Dl_info found, own;
    const ElfW(Sym) *symbol = NULL;

    if (!dladdr1(first, &found, (void **) &symbol, RTLD_DL_SYMENT) || !dladdr((void *) note, &own))
        return first;
    /* A program that is not position-independent has a stub for each function whose address it takes. */
    bool stub = symbol && symbol->st_shndx == SHN_UNDEF;
    return stub || found.dli_fbase == own.dli_fbase ? dlsym(RTLD_NEXT, name) : first;
}

/* A lookup that fails leaves an error for dlerror. The constructor's last lookup clears it. */
static bool is_programs_own(const char *name)
{
    return serving(name) != dlsym(RTLD_NEXT, name);
}

bool replaces_operators(void)
{
    static int replaces = -1;

    if (replaces < 0)
        replaces = is_programs_own("_Znwm") || is_programs_own("_Znam") || is_programs_own("_ZdlPv");
    return replaces;
}

static __attribute__((constructor)) void start(void)
{
    if (replaces_operators())
        note("operators 1");
#ifdef PADDING
    if (!is_programs_own("malloc")) /* whose blocks the wrapper must not get */
        note_placement();
#endif
#ifdef MOVE
    move_code();
#endif
    note("malloc %lx", (unsigned long) serving("malloc")); /* the last note, so the worker knows that it has all */
}
