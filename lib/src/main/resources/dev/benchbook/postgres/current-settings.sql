SELECT lower(name), setting, current_setting(name), source FROM pg_catalog.pg_settings WHERE lower(name) = ANY (?)
