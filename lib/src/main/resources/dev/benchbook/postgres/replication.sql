SELECT state, sync_state, coalesce(extract(epoch FROM replay_lag), 0) * 1000, pg_current_wal_flush_lsn()
FROM pg_catalog.pg_stat_replication JOIN pg_catalog.pg_replication_slots ON pid = active_pid
