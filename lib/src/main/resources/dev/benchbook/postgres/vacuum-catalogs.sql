-- initdb leaves the catalogs due for autovacuum, which would take CPU time and write to the log during a trial.
-- Each new connection ends the last, which then reports the rows that it left dead.
\set own :DBNAME
VACUUM (FREEZE, ANALYZE);
\connect template1
VACUUM (FREEZE, ANALYZE);
\connect :own
VACUUM (FREEZE) pg_catalog.pg_statistic;
\connect template1
VACUUM (FREEZE) pg_catalog.pg_statistic;
