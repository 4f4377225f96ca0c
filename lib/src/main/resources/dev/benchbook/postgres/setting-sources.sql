-- A value that ALTER SYSTEM, a role or a database overrides comes from somewhere else than our file.
SELECT lower(name), current_setting(name),
       coalesce(sourcefile = current_setting('config_file') AND source = 'configuration file', false) OR source = 'override',
       source
FROM pg_settings
