-- What this session has that no other can be given.
SELECT 'an open transaction' WHERE now() <> statement_timestamp()
UNION ALL SELECT 'the temporary table ' || relname FROM pg_class WHERE relnamespace = pg_my_temp_schema() AND relkind IN ('r', 'v', 'p')
LIMIT 1;
