SELECT state, sync_state, extract(epoch FROM replay_lag) * 1000, pg_current_wal_flush_lsn() - '0/0', coalesce(replay_lsn - '0/0', 0)
FROM pg_catalog.pg_stat_replication JOIN pg_catalog.pg_replication_slots ON pid = active_pid
