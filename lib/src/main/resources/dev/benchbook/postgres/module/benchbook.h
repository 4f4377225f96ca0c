/*-------------------------------------------------------------------------
 *
 * benchbook.h
 *	  What the parts of Benchbook's server module offer each other.
 *
 *-------------------------------------------------------------------------
 */
#ifndef BENCHBOOK_H
#define BENCHBOOK_H

#include "common/pg_prng.h"
#include "storage/block.h"
#include "storage/freespace.h"

/* Free space and requests are drawn from 1 to the most that a page can hold. */
extern Size benchbook_draw_space(pg_prng_state *random);

/* Both maps start from the free space that this seed gives, block by block. */
#define BENCHBOOK_FILL_SEED 2008

/* descriptors.c */
extern int	benchbook_descriptor_offset;
extern void benchbook_descriptors_request(void);
extern void benchbook_descriptors_startup(void);

/* free_space.c */
extern void benchbook_counters_request(void);
extern void benchbook_counters_startup(void);

/* old_map.c */
extern int	benchbook_old_map_blocks;
extern void benchbook_old_map_request(void);
extern void benchbook_old_map_startup(void);
extern BlockNumber benchbook_old_map_call(BlockNumber block, Size free, Size needed, uint64 *scanned);

#endif							/* BENCHBOOK_H */
