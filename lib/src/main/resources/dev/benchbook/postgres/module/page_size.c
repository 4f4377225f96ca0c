/*-------------------------------------------------------------------------
 *
 * page_size.c
 *	  Chooses the size of huge pages for a server that cannot.
 *
 * A server that was built against old C library headers refuses the setting
 * huge_page_size.  Preloaded into it, this adds the size in BENCHBOOK_PAGE_SHIFT
 * to its one request for huge pages.
 *
 *-------------------------------------------------------------------------
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIZE_BITS_AT 26			/* MAP_HUGE_SHIFT */

static int	shift;
static void *segment;

__attribute__((constructor))
static void
read_shift(void)
{
	const char *text = getenv("BENCHBOOK_PAGE_SHIFT");

	shift = text ? atoi(text) : 0;
	unsetenv("LD_PRELOAD");
}

void *
mmap(void *address, size_t length, int protection, int flags, int file, off_t offset)
{
	if (flags & MAP_HUGETLB)
		return segment = (void *) syscall(SYS_mmap, address, length, protection, flags | shift << SIZE_BITS_AT, file, offset);
	return (void *) syscall(SYS_mmap, address, length, protection, flags, file, offset);
}

void *
mmap64(void *address, size_t length, int protection, int flags, int file, off64_t offset)
{
	return mmap(address, length, protection, flags, file, offset);
}

/* Linux rounds a mapping up to whole pages, and gives it back only as that. */
int
munmap(void *address, size_t length)
{
	size_t		page = address == segment ? (size_t) 1 << shift : 1;

	return syscall(SYS_munmap, address, (length + page - 1) / page * page);
}
