-- Samples the user's tables again, from one seed and in one order, so that every build gets the same statistics.
LOAD '../seed.so';
SELECT 'ANALYZE ' || oid::regclass FROM pg_catalog.pg_class
WHERE relkind IN ('r', 'p', 'm') AND relpersistence <> 't' AND NOT relispartition
  AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
ORDER BY oid::regclass::text COLLATE "C"
\gexec
VACUUM (FREEZE) pg_catalog.pg_statistic, pg_catalog.pg_statistic_ext_data;
