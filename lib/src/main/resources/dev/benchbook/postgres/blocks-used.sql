-- How often a block of the user's own tables, indexes and TOAST tables has been asked for. A clean restart keeps these counts.
SELECT coalesce(sum(pg_stat_get_blocks_fetched(oid)), 0) FROM pg_class WHERE oid >= 16384
