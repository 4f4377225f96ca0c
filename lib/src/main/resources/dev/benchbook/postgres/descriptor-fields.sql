SELECT name, start, size, address FROM pg_temp.descriptor_fields() ORDER BY start
