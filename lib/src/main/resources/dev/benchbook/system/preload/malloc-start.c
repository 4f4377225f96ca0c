/*
 * Preloaded into a program that is to get transparent huge pages. On glibc 2.36, whether glibc.malloc.hugetlb=1 takes
 * effect depends on what is left on the stack at the first malloc: dd and sort get the pages in about three starts of
 * four. So this makes the first call, on a cleared stack.
 */
#include <stddef.h>

void *__libc_malloc(size_t size);
void __libc_free(void *block);

static __attribute__((noinline)) void clear_stack(void)
{
    volatile char bytes[4096];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = 0;
}

static __attribute__((constructor)) void start_malloc(void)
{
    clear_stack();
    __libc_free(__libc_malloc(1));
}
