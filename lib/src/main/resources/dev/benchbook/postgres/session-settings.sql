-- For psql: each setting of this session, whether the build has a JIT, and the transport, as one JSON value.
SET jit = on;
SELECT CASE WHEN pg_jit_available() THEN 'available' ELSE 'missing' END AS jit_state \gset
RESET jit;
SELECT pg_catalog.json_agg(s) FROM (
    SELECT lower(name) AS name, setting AS value, current_setting(name) AS shown, vartype AS type,
           coalesce(unit, '') AS unit, coalesce(boot_val, '') AS "builtIn", source,
           coalesce(source = 'configuration file' AND sourcefile = current_setting('config_file'), false) AS ours
    FROM pg_settings
    UNION ALL
    SELECT 'jit compiler', :'jit_state', :'jit_state', 'string', '', '', 'default', false
    UNION ALL
    SELECT 'transport', name, name, 'string', '', '', 'default', false
    FROM (SELECT CASE WHEN inet_client_addr() IS NULL THEN 'unix' ELSE 'tcp' END AS name) AS transport
) AS s
