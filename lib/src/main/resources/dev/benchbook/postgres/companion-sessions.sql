-- Of these sessions, how many exist, how many are idle, and the age of the oldest snapshot that one holds between statements.
SELECT count(*), count(*) FILTER (WHERE state = 'idle'), max(age(backend_xmin)) FILTER (WHERE state = 'idle in transaction')
FROM pg_catalog.pg_stat_activity WHERE pid = ANY (?)
