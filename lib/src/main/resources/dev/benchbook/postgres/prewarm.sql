SELECT pg_catalog.set_config('statement_timeout', '0', true);
SELECT pg_prewarm(?::oid::regclass, 'buffer', 'main', ?::bigint, ?::bigint)
