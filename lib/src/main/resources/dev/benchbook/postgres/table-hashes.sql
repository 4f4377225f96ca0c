-- One hash of the rows of all the user's logged tables, whatever their order.
SELECT md5(coalesce(string_agg(oid || query_to_xml(format(
           'SELECT count(*), sum(hashtextextended((t.*)::text, 0)) FROM ONLY %s AS t', oid::regclass), false, true, '')::text, '' ORDER BY oid), ''))
FROM pg_catalog.pg_class WHERE oid >= 16384 AND relkind IN ('r', 'm') AND relpersistence = 'p' AND relispopulated
