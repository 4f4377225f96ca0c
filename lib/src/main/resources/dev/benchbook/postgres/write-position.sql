-- A transaction ID goes to every transaction that changes or locks a row, of an unlogged table too.
SELECT pg_snapshot_xmax(pg_current_snapshot()), pg_current_wal_insert_lsn() - '0/0', wal_records FROM pg_stat_wal
