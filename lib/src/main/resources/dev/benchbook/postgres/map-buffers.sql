-- Reads a byte in every 64 kB of the first so many shared buffers, through this backend's own page tables. On each such fault
-- Linux maps the 64 kB around it. The parameters are the segment's address and the number of buffers.
SELECT pg_catalog.set_config('statement_timeout', '0', true);
SELECT count(pg_catalog.pg_read_binary_file('/proc/self/mem', ?::bigint + off + position, 1))
FROM pg_catalog.pg_shmem_allocations,
     pg_catalog.generate_series(0, least(size - 1, ?::bigint * pg_catalog.current_setting('block_size')::int), 65536) AS position
WHERE name = 'Buffer Blocks'
