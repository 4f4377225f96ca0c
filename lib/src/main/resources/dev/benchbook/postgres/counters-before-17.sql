SELECT 'hits', sum(blks_hit) FROM pg_stat_database
UNION ALL SELECT 'reads', sum(blks_read) FROM pg_stat_database
UNION ALL SELECT 'wal', pg_current_wal_insert_lsn() - '0/0'
UNION ALL SELECT 'checkpoints', checkpoints_timed + checkpoints_req FROM pg_stat_bgwriter
