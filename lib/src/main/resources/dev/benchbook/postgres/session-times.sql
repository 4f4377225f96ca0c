SELECT sum(sessions), sum(session_time) / 1000, extract(epoch FROM clock_timestamp()), pg_stat_force_next_flush()
FROM pg_stat_database
