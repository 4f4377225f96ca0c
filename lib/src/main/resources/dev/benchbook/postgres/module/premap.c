/*-------------------------------------------------------------------------
 *
 * premap.c
 *	  Has a new backend map the shared buffers that are in use.
 *
 * A forked backend has no page table entries for shared memory, and takes a
 * fault when it first touches each part.  Taking them all while the client
 * connects leaves the backend as a long-lived one would be.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "benchbook.h"
#include "libpq/auth.h"
#include "miscadmin.h"
#include "storage/buf_internals.h"

bool		benchbook_premap = false;

static ClientAuthentication_hook_type previous_hook;

static void
map_buffers(Port *port, int status)
{
	if (previous_hook)
		previous_hook(port, status);

	if (status != STATUS_OK)
		return;

	/* No lock is needed: a stale tag only maps one buffer more or less. */
	for (int i = 0; i < NBuffers; i++)
		if (GetBufferDescriptor(i)->tag.blockNum != InvalidBlockNumber)
			(void) *(volatile char *) (BufferBlocks + (Size) i * BLCKSZ);
}

void
benchbook_premap_init(void)
{
	if (!benchbook_premap)
		return;

	previous_hook = ClientAuthentication_hook;
	ClientAuthentication_hook = map_buffers;
}
