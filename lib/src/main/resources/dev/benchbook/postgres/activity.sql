SELECT a.pid, a.application_name, coalesce(a.state, ''), coalesce(a.wait_event_type || ':' || a.wait_event, ''), a.query,
       coalesce(extract(epoch FROM clock_timestamp() - a.state_change), 0),
       coalesce((SELECT extract(epoch FROM clock_timestamp() - min(l.waitstart))
                 FROM pg_locks AS l WHERE l.pid = a.pid AND NOT l.granted), 0),
       array_to_string(pg_blocking_pids(a.pid), ' ')
FROM pg_stat_activity AS a
WHERE a.backend_type = 'client backend' AND a.pid <> pg_backend_pid()
