-- Each setting of this session as one JSON value, and the features that a setting can ask for in vain.
SELECT pg_catalog.json_agg(s) FROM (
    SELECT lower(name) AS name, setting AS value, current_setting(name) AS shown, vartype AS type,
           coalesce(unit, '') AS unit, coalesce(boot_val, '') AS "builtIn", source,
           coalesce(source = 'configuration file' AND sourcefile = current_setting('config_file'), false) AS ours
    FROM pg_settings
    UNION ALL
    SELECT 'jit compilation', state, state, 'string', '', 'off', 'default', false
    FROM (SELECT CASE WHEN pg_jit_available() THEN 'on' ELSE 'off' END) AS j (state)
) AS s
