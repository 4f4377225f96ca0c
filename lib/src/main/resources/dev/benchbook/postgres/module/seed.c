/*-------------------------------------------------------------------------
 *
 * seed.c
 *	  A library whose loading seeds the generator that ANALYZE samples by.
 *
 * setseed() reaches only random().  Without this, two builds would plan the
 * same data from different samples.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "common/pg_prng.h"
#include "fmgr.h"

PG_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	pg_prng_seed(&pg_global_prng_state, 1);
}
