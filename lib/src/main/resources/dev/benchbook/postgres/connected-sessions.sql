-- A backend has no state, or from version 18 on the state 'starting', until it is ready for its first query.
SELECT count(*) FROM pg_catalog.pg_stat_activity WHERE application_name = ? AND state <> 'starting'
