SELECT pg_prewarm(?::oid::regclass, 'buffer', 'main', ?::bigint, ?::bigint)
