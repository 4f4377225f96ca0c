/*-------------------------------------------------------------------------
 *
 * premap.c
 *	  A library whose loading has a backend map the shared buffers in use.
 *
 * A forked backend has no page table entries for shared memory, and takes a
 * fault when it first touches each part.  Taking them all while the client
 * connects leaves the backend as a long-lived one would be.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/parallel.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "storage/buf_internals.h"

PG_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	/* A worker loads its leader's libraries, but is new in every query, also in a long run. */
	if (IsParallelWorker())
		return;

	/* No lock is needed: a stale tag only maps one buffer more or less. */
	for (int i = 0; i < NBuffers; i++)
		if (GetBufferDescriptor(i)->tag.blockNum != InvalidBlockNumber)
			(void) *(volatile char *) (BufferBlocks + (Size) i * BLCKSZ);
}
