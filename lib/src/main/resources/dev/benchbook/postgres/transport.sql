SELECT CASE WHEN pg_catalog.inet_client_addr() IS NULL THEN 'unix' ELSE 'tcp' END
