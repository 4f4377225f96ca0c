SELECT pg_read_file('/proc/self/' || ?)
