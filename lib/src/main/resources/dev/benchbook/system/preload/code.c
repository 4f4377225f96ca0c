/*
 * Moves the code of the program, and of its large libraries, to transparent huge pages: it is copied, and the copy is
 * mapped over the original. A huge page must be whole, so it also takes in the read-only data beside the code.
 */
#include "preload.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { COLLAPSE = 25, GET_THP_DISABLE = 42, SET_THP_DISABLE = 41 };

static const volatile bool move = MOVE;
static const uintptr_t huge = HUGE_PAGE;

struct range {
    uintptr_t from, to;
};

static uintptr_t smaller(uintptr_t a, uintptr_t b)
{
    return a < b ? a : b;
}

static uintptr_t round_up(uintptr_t address, uintptr_t unit)
{
    return (address + unit - 1) & -unit;
}

static struct range pages_of(const struct dl_phdr_info *object, const ElfW(Phdr) *segment)
{
    uintptr_t start = object->dlpi_addr + segment->p_vaddr, page = getpagesize();
    return (struct range) {start & -page, round_up(start + segment->p_memsz, page)};
}

/* Maps these addresses, unless something is there. */
static bool reserve(uintptr_t from, uintptr_t to)
{
    void *got = mmap((void *) from, to - from, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (got != MAP_FAILED && got != (void *) from)
        munmap(got, to - from);
    return got == (void *) from;
}

static bool replace(const struct dl_phdr_info *object, struct range range)
{
    size_t bytes = range.to - range.from;
    char *room = mmap(NULL, bytes + huge, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return false;
    char *copy = (char *) round_up((uintptr_t) room, huge);
    madvise(copy, bytes, MADV_HUGEPAGE);
    for (int i = 0; i < object->dlpi_phnum; i++) {
        struct range pages = pages_of(object, &object->dlpi_phdr[i]);
        uintptr_t from = pages.from > range.from ? pages.from : range.from, to = smaller(pages.to, range.to);
        if (object->dlpi_phdr[i].p_type == PT_LOAD && from < to)
            memcpy(copy + (from - range.from), (void *) from, to - from);
    }
    madvise(copy, bytes, COLLAPSE); /* since Linux 6.1, this works whatever the machine's setting */
    __builtin___clear_cache(copy, copy + bytes);
    bool moved = mprotect(copy, bytes, PROT_READ | PROT_EXEC) == 0
        && mremap(copy, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, range.from) != MAP_FAILED;
    munmap(room, bytes + huge);
    return moved;
}

/* Notes each read-only segment's pages, its place in the file, and an address at which the file is still mapped. */
static void note_segments(const struct dl_phdr_info *object, uintptr_t data)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        struct range pages = pages_of(object, segment);
        if (segment->p_type == PT_LOAD && pages.from < data)
            note("segment %lx %lx %lx %lx %x", pages.from, pages.to, segment->p_offset & -(uintptr_t) getpagesize(), data,
                 (segment->p_flags & PF_X) != 0);
    }
}

static int visit(struct dl_phdr_info *object, size_t size, void *all_code)
{
    struct range code = {0, 0}, read_only = {0, 0};

    (void) size;
    for (int i = 0; i < object->dlpi_phnum && !read_only.to; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        struct range pages = pages_of(object, segment);
        if (segment->p_type != PT_LOAD)
            continue;
        read_only.from = read_only.from ? read_only.from : pages.from;
        if (segment->p_flags & PF_W)
            read_only.to = pages.from;
        else if (segment->p_flags & PF_X)
            code = (struct range) {code.from ? code.from : pages.from, pages.to};
    }
    *(size_t *) all_code += code.to - code.from;
    if (!move || !code.to || !read_only.to)
        return 0;

    /* Only what gets a page wherever it is loaded is moved. Nothing is mapped just below the program itself. */
    size_t before = *object->dlpi_name ? smaller(code.from - read_only.from, huge) : huge;
    if (object->dlpi_addr && before + (code.to - code.from) + smaller(read_only.to - code.to, huge) <= 2 * huge)
        return 0;
    struct range range = {code.from & -huge, smaller(round_up(code.to, huge), read_only.to & -huge)};
    if (range.from < range.to && range.from < read_only.from && !reserve(range.from, read_only.from))
        range.from += huge;
    if (range.from < range.to && replace(object, range))
        note_segments(object, read_only.to);
    return 0;
}

void move_code(void)
{
    size_t all_code = 0;
    /* That flag is set for the sake of the data's pages. */
    bool disabled = prctl(GET_THP_DISABLE, 0, 0, 0, 0) == 1;

    if (disabled)
        prctl(SET_THP_DISABLE, 0, 0, 0, 0);
    dl_iterate_phdr(visit, &all_code);
    if (disabled)
        prctl(SET_THP_DISABLE, 1, 0, 0, 0);
    note("code %zx", all_code);
}
