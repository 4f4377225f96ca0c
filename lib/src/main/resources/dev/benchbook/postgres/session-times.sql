SELECT sum(sessions), sum(session_time) / 1000 FROM pg_stat_database
