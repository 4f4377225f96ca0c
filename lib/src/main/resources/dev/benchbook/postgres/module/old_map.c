/*-------------------------------------------------------------------------
 *
 * old_map.c
 *	  A re-implementation of the free space map that PostgreSQL had before 8.4.
 *
 * It is an array in shared memory, sorted by block, under one exclusive lock.
 * Recording finds its entry by binary search.  Getting scans in a circle from
 * the last hit, and takes the request off the entry that it finds.  A miss
 * reads every entry.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "benchbook.h"
#include "fmgr.h"
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"

#define LOCK_NAME "OldFreeSpaceMap"
#define WORN_BLOCKS 8192
#define WEARING_CALLS_PER_BLOCK 10

/* Six bytes, as in the original. */
typedef struct Entry
{
	BlockIdData block;
	uint16		free;
} Entry;

typedef struct OldMap
{
	LWLock	   *lock;
	int			count;			/* entries in use */
	int			next;			/* where the next scan starts */
	Entry		entries[FLEXIBLE_ARRAY_MEMBER];
} OldMap;

int			benchbook_old_map_blocks = 0;

static OldMap *map;

PG_FUNCTION_INFO_V1(benchbook_old_map_step);

static Size
map_bytes(void)
{
	return add_size(offsetof(OldMap, entries), mul_size(benchbook_old_map_blocks, sizeof(Entry)));
}

void
benchbook_old_map_request(void)
{
	if (benchbook_old_map_blocks == 0)
		return;

	RequestAddinShmemSpace(map_bytes());
	RequestNamedLWLockTranche(LOCK_NAME, 1);
}

/* A block that the map does not have is forgotten. */
static void
record(BlockNumber block, Size free)
{
	int			low = 0;
	int			high = map->count;

	while (low < high)
	{
		int			middle = low + (high - low) / 2;
		BlockNumber there = BlockIdGetBlockNumber(&map->entries[middle].block);

		if (there == block)
		{
			map->entries[middle].free = free;
			return;
		}
		if (there < block)
			low = middle + 1;
		else
			high = middle;
	}
}

static BlockNumber
get(Size needed, uint64 *scanned)
{
	int			blocks = map->count;
	int			at = map->next;

	for (int seen = 0; seen < blocks; seen++)
	{
		Entry	   *entry = &map->entries[at];

		if (++at == blocks)
			at = 0;
		if (entry->free >= needed)
		{
			entry->free -= needed;
			map->next = at;
			*scanned += seen + 1;
			return BlockIdGetBlockNumber(&entry->block);
		}
	}
	*scanned += blocks;
	return InvalidBlockNumber;
}

/*
 * Hits wear the entries down until a steady share of the requests misses.  A
 * large map would take hours to get there, so its first blocks are worn down
 * here, and the others are copies of those.
 */
static void
fill(void)
{
	pg_prng_state random;
	uint64		scanned = 0;
	int			worn = Min(benchbook_old_map_blocks, WORN_BLOCKS);

	pg_prng_seed(&random, BENCHBOOK_FILL_SEED);
	for (int i = 0; i < benchbook_old_map_blocks; i++)
		BlockIdSet(&map->entries[i].block, i);
	for (int i = 0; i < worn; i++)
		map->entries[i].free = benchbook_draw_space(&random);

	map->count = worn;
	map->next = 0;
	for (int i = 0; i < WEARING_CALLS_PER_BLOCK * worn; i++)
	{
		BlockNumber block = pg_prng_uint64_range(&random, 0, worn - 1);

		record(block, benchbook_draw_space(&random));
		get(benchbook_draw_space(&random), &scanned);
	}

	for (int i = worn; i < benchbook_old_map_blocks; i++)
		map->entries[i].free = map->entries[i - worn].free;
	map->count = benchbook_old_map_blocks;
	map->next = 0;
}

void
benchbook_old_map_startup(void)
{
	bool		found;

	if (benchbook_old_map_blocks == 0)
		return;

	map = ShmemInitStruct("Benchbook Old Free Space Map", map_bytes(), &found);
	if (!found)
	{
		map->lock = &GetNamedLWLockTranche(LOCK_NAME)->lock;
		fill();
	}
}

/* The old RecordAndGetPageWithFreeSpace.  Adds the entries that it read to *scanned. */
BlockNumber
benchbook_old_map_call(BlockNumber block, Size free, Size needed, uint64 *scanned)
{
	BlockNumber found;

	if (map == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("this server has no old free space map"),
				 errhint("Preload the module, and set benchbook.old_map_blocks.")));

	LWLockAcquire(map->lock, LW_EXCLUSIVE);
	record(block, free);
	found = get(needed, scanned);
	LWLockRelease(map->lock);
	return found;
}

/* One call with the given arguments, to check the map by.  Returns the block, or null on a miss. */
Datum
benchbook_old_map_step(PG_FUNCTION_ARGS)
{
	int32		block = PG_GETARG_INT32(0);
	int32		free = PG_GETARG_INT32(1);
	int32		needed = PG_GETARG_INT32(2);
	uint64		scanned = 0;
	BlockNumber found;

	if (block < 0 || free < 0 || free > BLCKSZ || needed < 1 || needed > BLCKSZ)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("the block must not be negative, and the sizes must fit a page of %d bytes", BLCKSZ)));

	found = benchbook_old_map_call(block, free, needed, &scanned);
	if (found == InvalidBlockNumber)
		PG_RETURN_NULL();
	PG_RETURN_INT32(found);
}
