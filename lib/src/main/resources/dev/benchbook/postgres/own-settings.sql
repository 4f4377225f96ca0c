-- Statements that give another session what this one has set and prepared. The variable "before" has the text that it ran.
SELECT session_user AS own_user, current_setting('role') AS own_role \gset
RESET SESSION AUTHORIZATION;
RESET ROLE;
SELECT format('SELECT set_config(%L, %L, false);', name, current_setting(name)) FROM pg_settings WHERE source = 'session';
-- No view lists an application's own settings, so each name that this session may have set is looked up.
SELECT DISTINCT format('SELECT set_config(%L, %L, false);', found[1], current_setting(found[1], true))
FROM (SELECT :'before' UNION ALL SELECT prosrc FROM pg_proc WHERE oid >= 16384) AS code (text),
     regexp_matches(text, '\w+(?:\.\w+)+', 'g') AS found
WHERE current_setting(found[1], true) <> '' AND lower(found[1]) NOT IN (SELECT lower(name) FROM pg_settings);
SELECT statement || E'\n;' FROM pg_prepared_statements WHERE from_sql ORDER BY prepare_time;
SELECT format('SET SESSION AUTHORIZATION %I; SELECT set_config(''role'', %L, false);', :'own_user', :'own_role');
