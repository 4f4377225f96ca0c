SELECT pg_catalog.lower(name) FROM pg_catalog.pg_settings WHERE source = 'session';
