/*-------------------------------------------------------------------------
 *
 * descriptors.c
 *	  Moves the buffer descriptors to a chosen offset from a cache line.
 *
 * The server reaches them through one exported pointer, and a descriptor
 * holds no address.  So until the first backend is forked they can be copied
 * and the pointer changed.
 *
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "benchbook.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "storage/buf_internals.h"
#include "storage/ipc.h"
#include "storage/shmem.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

#define DESCRIPTOR_BYTES 64
#define FIELD(name) {#name, offsetof(BufferDesc, name), sizeof(((BufferDesc *) NULL)->name)}

int			benchbook_descriptor_offset = -1;

PG_FUNCTION_INFO_V1(benchbook_descriptor_fields);

static Size
array_bytes(void)
{
	return mul_size(NBuffers, sizeof(BufferDescPadded));
}

static Size
room_bytes(void)
{
	return add_size(array_bytes(), 2 * PG_CACHE_LINE_SIZE);
}

void
benchbook_descriptors_request(void)
{
	if (benchbook_descriptor_offset >= 0)
		RequestAddinShmemSpace(room_bytes());
}

static void
require(bool holds, const char *otherwise)
{
	if (!holds)
		ereport(FATAL,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("Benchbook cannot move the buffer descriptors of this server"),
				 errdetail("%s", otherwise),
				 errhint("Use PostgreSQL 15 to 18.")));
}

/* Checks what the move relies on, which a newer server may have changed. */
static void
check_layout(void)
{
	const char *first = (const char *) BufferDescriptors;
	const char *end = first + array_bytes();
	bool		found;

	require(sizeof(BufferDescPadded) == DESCRIPTOR_BYTES, "A descriptor is not 64 bytes long.");
	require(ShmemInitStruct("Buffer Descriptors", array_bytes(), &found) == (const void *) first && found,
			"The descriptors are not one allocation of their own.");

	for (int i = 0; i < NBuffers; i++)
		require(GetBufferDescriptor(i) == &BufferDescriptors[i].bufferdesc && GetBufferDescriptor(i)->buf_id == i,
				"The descriptors are not numbered by their position.");

	for (const char *at = first; at < end; at += sizeof(char *))
	{
		const char *word;

		memcpy(&word, at, sizeof(word));
		require(word < first || word >= end, "A descriptor holds the address of a descriptor.");
	}
}

void
benchbook_descriptors_startup(void)
{
	bool		found;
	char	   *place;

	if (benchbook_descriptor_offset < 0)
		return;

	place = ShmemInitStruct("Benchbook Buffer Descriptors", room_bytes(), &found);
	place = (char *) CACHELINEALIGN(place) + benchbook_descriptor_offset;
	if (!found)
	{
		check_layout();
		memcpy(place, BufferDescriptors, array_bytes());
	}
	BufferDescriptors = (BufferDescPadded *) place;
}

/* Returns the name, offset and size of each field, and its address in the first descriptor. */
Datum
benchbook_descriptor_fields(PG_FUNCTION_ARGS)
{
	static const struct
	{
		const char *name;
		Size		offset;
		Size		size;
	}			fields[] = {FIELD(tag), FIELD(buf_id), FIELD(state), FIELD(wait_backend_pgprocno),
#if PG_VERSION_NUM < 190000
		FIELD(freeNext), FIELD(content_lock),
#endif
#if PG_VERSION_NUM >= 180000
		FIELD(io_wref),
#endif
	};
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	for (Size i = 0; i < lengthof(fields); i++)
	{
		Datum		values[] = {CStringGetTextDatum(fields[i].name),
			Int32GetDatum(fields[i].offset), Int32GetDatum(fields[i].size),
		Int64GetDatum((uintptr_t) GetBufferDescriptor(0) + fields[i].offset)};
		bool		nulls[lengthof(values)] = {false};

		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	return (Datum) 0;
}
