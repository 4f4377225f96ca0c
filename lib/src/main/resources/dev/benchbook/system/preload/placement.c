/*
 * Wraps every allocation function, and places each block OFFSET bytes past a multiple of BOUNDARY. Each is taken from the
 * real allocator with PADDING more bytes, which is the experiment's largest boundary. A baseline has a boundary of 16, so
 * its blocks lie at the end of the padding: where the allocator put them, modulo any of the boundaries.
 */
#include "preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { NATURAL = 16, LARGEST_ALIGNMENT = 1 << 30 };

static const volatile size_t boundary = BOUNDARY, offset = OFFSET;

/* Lies just before a block. The tag tells ours from those of an allocator's own functions, such as mi_malloc. */
struct header {
    size_t size;
    uint32_t distance, tag;
};

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    size_t (*usable_size)(void *);
    void (*free)(void *);
} next;

/* False only for the dlsym of an older glibc, which calls calloc and can do without. */
static bool resolve(void)
{
    static bool resolving;

    if (__builtin_expect(next.free != NULL, 1))
        return true;
    if (resolving)
        return false;
    resolving = true;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
    next.free = dlsym(RTLD_NEXT, "free");
    return true;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static struct header *header_of(void *block)
{
    return (struct header *) block - 1;
}

static uint32_t tag_of(void *block)
{
    return (uint32_t) ((uintptr_t) block >> 4) ^ 0xB3C4A11Du;
}

static bool is_ours(void *block)
{
    return block && header_of(block)->tag == tag_of(block);
}

/* An alignment that the program asks for is kept: the offset is rounded down to a multiple of it. */
static char *place(char *raw, size_t alignment)
{
    char *end = raw + larger(PADDING, alignment);
    return end - (((uintptr_t) end - (offset & -alignment)) & (larger(boundary, alignment) - 1));
}

static void *mark(char *raw, char *block, size_t size)
{
    *header_of(block) = (struct header) {size, block - raw, tag_of(block)};
    return block;
}

static void *refuse(int reason)
{
    errno = reason;
    return NULL;
}

static void *allocate(size_t size, size_t alignment, bool zeroed)
{
    size_t all;

    /* An allocator may align a block to no more than its size requires, so that is made a multiple of 16. */
    if (!resolve() || alignment > LARGEST_ALIGNMENT
        || __builtin_add_overflow(size, larger(PADDING, alignment) + NATURAL - 1, &all))
        return refuse(ENOMEM);
    char *raw = zeroed ? next.calloc(1, all & -NATURAL) : next.malloc(all & -NATURAL);
    return raw ? mark(raw, place(raw, larger(alignment, NATURAL)), size) : NULL;
}

static void release(void *block)
{
    if (is_ours(block)) {
        header_of(block)->tag = 0;
        next.free((char *) block - header_of(block)->distance);
    } else if (block && resolve()) {
        next.free(block);
    }
}

/* Like memmove, but it does the same work when the two addresses are equal, as a baseline's are. */
static void shift(char *to, const char *from, size_t bytes)
{
    char buffer[1024];

    for (size_t done = 0, step; done < bytes; done += step) {
        step = bytes - done < sizeof buffer ? bytes - done : sizeof buffer;
        size_t at = to > from ? bytes - done - step : done;
        memcpy(buffer, from + at, step);
        memcpy(to + at, buffer, step);
    }
}

static void *resize(void *block, size_t size)
{
    size_t all;

    if (!block)
        return allocate(size, NATURAL, false);
    if (!is_ours(block))
        return resolve() ? next.realloc(block, size) : NULL;
    if (size == 0) {
        release(block);
        return NULL;
    }
    struct header old = *header_of(block);
    uintptr_t before = (uintptr_t) block - old.distance;
    if (__builtin_add_overflow(size, larger(PADDING, old.distance) + NATURAL - 1, &all))
        return refuse(ENOMEM);
    header_of(block)->tag = 0;
    char *raw = next.realloc((void *) before, all & -NATURAL);
    if (!raw) {
        *header_of(block) = old;
        return NULL;
    }
    char *placed = place(raw, NATURAL);
    if (((uintptr_t) raw - before) % PADDING != 0 || placed != raw + old.distance)
        shift(placed, raw + old.distance, size < old.size ? size : old.size);
    return mark(raw, placed, size);
}

static bool is_power_of_two(size_t number)
{
    return number && !(number & (number - 1));
}

static size_t product(size_t count, size_t size)
{
    return __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size;
}

EXPORTED void *malloc(size_t size)
{
    return allocate(size, NATURAL, false);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return allocate(product(count, size), NATURAL, true);
}

EXPORTED void *realloc(void *block, size_t size)
{
    return resize(block, size);
}

EXPORTED void *reallocarray(void *block, size_t count, size_t size)
{
    return realloc(block, product(count, size));
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    size_t power = NATURAL;

    while (power < alignment && power <= LARGEST_ALIGNMENT)
        power *= 2;
    return allocate(size, power, false);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return is_power_of_two(alignment) ? allocate(size, alignment, false) : refuse(EINVAL);
}

EXPORTED int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *block = allocate(size, alignment, false);
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}

EXPORTED void *valloc(size_t size)
{
    return allocate(size, getpagesize(), false);
}

EXPORTED void *pvalloc(size_t size)
{
    size_t page = getpagesize();
    return allocate(product(size / page + (size % page != 0), page), page, false);
}

EXPORTED size_t malloc_usable_size(void *block)
{
    return is_ours(block) ? header_of(block)->size : block && resolve() ? next.usable_size(block) : 0;
}

/* Some allocators have their own of the functions from here on, which would pass malloc by. */
EXPORTED char *strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = malloc(length + 1);
    if (copy)
        *(char *) mempcpy(copy, text, length) = 0;
    return copy;
}

EXPORTED char *strdup(const char *text)
{
    return strndup(text, strlen(text));
}

/* Without memory, the real operator calls the handler or throws. It also knows how to reach a program's own. */
#define NEW(name, alignment, parameters, ...) \
    EXPORTED void *name parameters \
    { \
        void *block = replaces_operators() ? NULL : allocate(size, alignment, false); \
        return block ? block : ((void *(*) parameters) dlsym(RTLD_NEXT, #name))(__VA_ARGS__); \
    }

/* The size and the alignment that may follow the pointer are not needed. */
#define FREE(name) \
    EXPORTED void name(void *block) \
    { \
        release(block); \
    }

#define DELETE(name) \
    EXPORTED void name(void *block, size_t second, size_t third) \
    { \
        if (replaces_operators()) \
            ((void (*)(void *, size_t, size_t)) dlsym(RTLD_NEXT, #name))(block, second, third); \
        else \
            release(block); \
    }

/* C++'s operators, by their mangled names: for one object, and for an array. */
#define OPERATORS(new, delete) \
    NEW(new##m, NATURAL, (size_t size), size) \
    NEW(new##mRKSt9nothrow_t, NATURAL, (size_t size, void *tag), size, tag) \
    NEW(new##mSt11align_val_t, alignment, (size_t size, size_t alignment), size, alignment) \
    NEW(new##mSt11align_val_tRKSt9nothrow_t, alignment, (size_t size, size_t alignment, void *tag), size, alignment, tag) \
    DELETE(delete##Pv) \
    DELETE(delete##Pvm) \
    DELETE(delete##PvRKSt9nothrow_t) \
    DELETE(delete##PvSt11align_val_t) \
    DELETE(delete##PvmSt11align_val_t) \
    DELETE(delete##PvSt11align_val_tRKSt9nothrow_t)

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)
FREE(free)
FREE(free_sized)
FREE(free_aligned_sized)

/* Notes how many blocks it took from the functions that the program calls, and how many of those lay as asked. */
void note_placement(void)
{
    enum { SIZES = 8, FUNCTIONS = 4 };
    void *(*allocating)(size_t) = dlsym(RTLD_DEFAULT, "malloc");
    void *(*zeroing)(size_t, size_t) = dlsym(RTLD_DEFAULT, "calloc");
    void *(*resizing)(void *, size_t) = dlsym(RTLD_DEFAULT, "realloc");
    void *(*aligning)(size_t, size_t) = dlsym(RTLD_DEFAULT, "aligned_alloc");
    void (*freeing)(void *) = dlsym(RTLD_DEFAULT, "free");
    unsigned placed = 0;

    for (size_t size = NATURAL; size <= NATURAL * SIZES; size += NATURAL) {
        void *blocks[] = {allocating(size), zeroing(1, size), resizing(allocating(1), size), aligning(NATURAL, size)};
        for (int i = 0; i < FUNCTIONS; i++) {
            placed += is_ours(blocks[i]) && (uintptr_t) blocks[i] % boundary == offset;
            freeing(blocks[i]);
        }
    }
    note("placed %x %x", SIZES * FUNCTIONS, placed);
}
