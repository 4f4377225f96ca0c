CREATE FUNCTION benchbook_free_space_fill(regclass, blocks int)
RETURNS void STRICT LANGUAGE C AS '../benchbook.so';
CREATE FUNCTION benchbook_free_space_calls(regclass, blocks int, old_map boolean, microseconds int, seed bigint)
RETURNS bigint STRICT LANGUAGE C AS '../benchbook.so';
CREATE FUNCTION benchbook_free_space_counters(OUT name text, OUT total bigint)
RETURNS SETOF record LANGUAGE C AS '../benchbook.so';

-- A vacuum would read all of the empty blocks, and then cut them off.
CREATE TABLE benchbook_sparse () WITH (autovacuum_enabled = off);
SELECT benchbook_free_space_fill('benchbook_sparse', :scale);
