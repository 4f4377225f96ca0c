SELECT 'io_reads', sum(reads) FROM pg_stat_io WHERE object = 'relation'
UNION ALL SELECT 'io_writes', sum(writes) FROM pg_stat_io WHERE object = 'relation'
UNION ALL SELECT 'io_backend_writes', sum(writes) FROM pg_stat_io WHERE object = 'relation' AND backend_type = 'client backend'
UNION ALL SELECT 'io_extends', sum(extends) FROM pg_stat_io WHERE object = 'relation'
UNION ALL SELECT 'io_evictions', sum(evictions) FROM pg_stat_io WHERE object = 'relation'
UNION ALL SELECT 'io_fsyncs', sum(fsyncs) FROM pg_stat_io
