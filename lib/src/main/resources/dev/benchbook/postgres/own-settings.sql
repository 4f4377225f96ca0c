-- Statements that give another session the settings that this one has set.
SELECT format('SELECT set_config(%L, %L, false);', name, current_setting(name)) FROM pg_settings WHERE source = 'session';
