/*-------------------------------------------------------------------------
 *
 * benchbook.c
 *	  The module's settings, and its share of the server's shared memory.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "benchbook.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "utils/guc.h"

PG_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

static shmem_request_hook_type previous_request_hook;
static shmem_startup_hook_type previous_startup_hook;

static void
request_shared_memory(void)
{
	if (previous_request_hook)
		previous_request_hook();

	benchbook_descriptors_request();
	benchbook_counters_request();
	benchbook_old_map_request();
}

/* Runs in the postmaster before any backend is forked, and again after a crash. */
static void
set_up_shared_memory(void)
{
	if (previous_startup_hook)
		previous_startup_hook();

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	benchbook_descriptors_startup();
	benchbook_counters_startup();
	benchbook_old_map_startup();
	LWLockRelease(AddinShmemInitLock);
}

static bool
check_offset(int *value, void **extra pg_attribute_unused(), GucSource source pg_attribute_unused())
{
	if (*value == -1 || *value % 8 == 0)
		return true;

	GUC_check_errdetail("The offset must be a multiple of 8, so that no atomic field straddles a cache line.");
	return false;
}

void
_PG_init(void)
{
	/* Building a dataset loads the module for its functions alone. */
	if (!process_shared_preload_libraries_in_progress)
		return;

	DefineCustomIntVariable("benchbook.descriptor_offset",
							"Bytes past a cache line at which the buffer descriptors start.",
							"-1 leaves them where they are.",
							&benchbook_descriptor_offset, -1, -1, 56,
							PGC_POSTMASTER, 0, check_offset, NULL, NULL);
	DefineCustomIntVariable("benchbook.old_map_blocks",
							"Blocks in the re-implementation of the pre-8.4 free space map.",
							NULL,
							&benchbook_old_map_blocks, 0, 0, INT_MAX,
							PGC_POSTMASTER, 0, NULL, NULL, NULL);
	MarkGUCPrefixReserved("benchbook");

	previous_request_hook = shmem_request_hook;
	shmem_request_hook = request_shared_memory;
	previous_startup_hook = shmem_startup_hook;
	shmem_startup_hook = set_up_shared_memory;
}
