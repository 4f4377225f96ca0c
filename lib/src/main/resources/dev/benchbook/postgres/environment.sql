SELECT encode(pg_read_binary_file('/proc/' || ? || '/environ'), 'hex')
