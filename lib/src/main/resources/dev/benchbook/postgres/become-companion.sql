-- Statistics that were left pending would be reported ten seconds later, and taken for the load's.
SELECT pg_backend_pid(), set_config('application_name', 'benchbook companion', false), pg_stat_force_next_flush()
