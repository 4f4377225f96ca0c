SELECT lower(name), current_setting(name)
FROM pg_settings
WHERE (source = 'configuration file' OR name IN ('shared_buffers', 'wal_buffers', 'data_checksums', 'debug_assertions'))
  AND name NOT IN ('port', 'listen_addresses', 'unix_socket_directories', 'data_directory', 'hba_file')
