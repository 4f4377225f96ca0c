/*-------------------------------------------------------------------------
 *
 * free_space.c
 *	  Calls a free space map in a tight loop, and counts what comes of it.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <sys/resource.h>

#include "access/htup_details.h"
#include "access/table.h"
#include "benchbook.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "port/atomics.h"
#include "portability/instr_time.h"
#include "storage/bufmgr.h"
#include "storage/ipc.h"
#include "storage/shmem.h"
#include "storage/smgr.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/tuplestore.h"

/* Reading the clock costs a tenth of a call, so it is read after so many calls, or one long scan. */
#define CALLS_PER_LOOK 32
#define LONG_SCAN 10000
#define PAGE_ALIGNMENT 4096

typedef enum Counter
{
	BATCHES, CALLS, MISSES, SCANNED, SLEEPS, COUNTERS
} Counter;

static const char *const counter_names[COUNTERS] = {"batches", "calls", "misses", "scanned", "sleeps"};
static pg_atomic_uint64 *counters;

PG_FUNCTION_INFO_V1(benchbook_free_space_fill);
PG_FUNCTION_INFO_V1(benchbook_free_space_calls);
PG_FUNCTION_INFO_V1(benchbook_free_space_counters);

Size
benchbook_draw_space(pg_prng_state *random)
{
	return pg_prng_uint64_range(random, 1, MaxHeapTupleSize);
}

void
benchbook_counters_request(void)
{
	RequestAddinShmemSpace(COUNTERS * sizeof(pg_atomic_uint64));
}

void
benchbook_counters_startup(void)
{
	bool		found;

	counters = ShmemInitStruct("Benchbook Counters", COUNTERS * sizeof(pg_atomic_uint64), &found);
	for (int i = 0; i < COUNTERS && !found; i++)
		pg_atomic_init_u64(&counters[i], 0);
}

static void
require(bool holds, const char *otherwise)
{
	if (!holds)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", otherwise)));
}

static Relation
open_table(Oid oid, LOCKMODE mode)
{
	Relation	table = table_open(oid, mode);

	require(superuser(), "only a superuser may do this");
	require(table->rd_rel->relkind == RELKIND_RELATION && !RelationUsesLocalBuffers(table), "this needs an ordinary table");
	return table;
}

/*
 * Gives an empty table so many blocks, and each block some free space in the
 * map.  Only the last block of each segment is written, so the files are
 * sparse.  Nothing is logged: the server must be shut down cleanly afterwards.
 */
Datum
benchbook_free_space_fill(PG_FUNCTION_ARGS)
{
	Relation	table = open_table(PG_GETARG_OID(0), AccessExclusiveLock);
	int32		blocks = PG_GETARG_INT32(1);
	char	   *zeros = (char *) TYPEALIGN(PAGE_ALIGNMENT, palloc0(BLCKSZ + PAGE_ALIGNMENT));
	pg_prng_state random;

	require(blocks >= 1, "the number of blocks must be at least 1");
	require(RelationGetNumberOfBlocks(table) == 0, "the table must be empty");

	smgrextend(RelationGetSmgr(table), MAIN_FORKNUM, blocks - 1, zeros, false);
	pg_prng_seed(&random, BENCHBOOK_FILL_SEED);
	for (int32 block = 0; block < blocks; block++)
	{
		CHECK_FOR_INTERRUPTS();
		RecordPageWithFreeSpace(table, block, benchbook_draw_space(&random));
	}
	FreeSpaceMapVacuum(table);

	table_close(table, NoLock);
	PG_RETURN_VOID();
}

/* In the loop a backend sleeps only when it waits for a lock, whichever map it calls. */
static uint64
sleeps_so_far(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw;
}

static uint64
microseconds_since(instr_time start)
{
	instr_time	now;

	INSTR_TIME_SET_CURRENT(now);
	INSTR_TIME_SUBTRACT(now, start);
	return INSTR_TIME_GET_MICROSEC(now);
}

/*
 * Calls the server's map, or the old one, for so many microseconds, and
 * returns the number of calls.  A seed gives both maps the same requests.
 */
Datum
benchbook_free_space_calls(PG_FUNCTION_ARGS)
{
	Relation	table = open_table(PG_GETARG_OID(0), RowExclusiveLock);
	int32		blocks = PG_GETARG_INT32(1);
	bool		old = PG_GETARG_BOOL(2);
	int32		microseconds = PG_GETARG_INT32(3);
	uint64		counts[COUNTERS] = {[BATCHES] = 1};
	uint64		sleeps_before;
	pg_prng_state random;
	instr_time	start;

	require(counters != NULL, "the module must be in shared_preload_libraries");
	require(microseconds >= 1, "the time must be at least 1 microsecond");
	require(blocks >= 1 && (BlockNumber) blocks <= RelationGetNumberOfBlocks(table), "the table does not have so many blocks");

	pg_prng_seed(&random, PG_GETARG_INT64(4));
	sleeps_before = sleeps_so_far();
	INSTR_TIME_SET_CURRENT(start);
	do
	{
		uint64		scan_limit = counts[SCANNED] + LONG_SCAN;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < CALLS_PER_LOOK && counts[SCANNED] < scan_limit; i++)
		{
			BlockNumber block = pg_prng_uint64_range(&random, 0, blocks - 1);
			Size		free = benchbook_draw_space(&random);
			Size		needed = benchbook_draw_space(&random);
			BlockNumber found = old ? benchbook_old_map_call(block, free, needed, &counts[SCANNED])
				: RecordAndGetPageWithFreeSpace(table, block, free, needed);

			counts[CALLS]++;
			counts[MISSES] += found == InvalidBlockNumber;
		}
	} while (microseconds_since(start) < (uint64) microseconds);
	counts[SLEEPS] = sleeps_so_far() - sleeps_before;

	for (int i = 0; i < COUNTERS; i++)
		pg_atomic_fetch_add_u64(&counters[i], counts[i]);

	table_close(table, NoLock);
	PG_RETURN_INT64(counts[CALLS]);
}

/* Returns each counter's name and its total over all backends. */
Datum
benchbook_free_space_counters(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	require(counters != NULL, "the module must be in shared_preload_libraries");

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < COUNTERS; i++)
	{
		Datum		values[] = {CStringGetTextDatum(counter_names[i]), Int64GetDatum(pg_atomic_read_u64(&counters[i]))};
		bool		nulls[lengthof(values)] = {false};

		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	return (Datum) 0;
}
