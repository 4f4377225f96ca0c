-- Each setting that a function of the user's has its own value for, and that function.
SELECT lower(split_part(setting, '=', 1)), lower(proname) FROM pg_catalog.pg_proc, unnest(proconfig) AS setting WHERE oid >= 16384
