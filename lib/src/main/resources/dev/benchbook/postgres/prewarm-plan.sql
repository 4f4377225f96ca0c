-- The blocks to load: small relations first, until shared buffers are nearly full.
WITH sized AS (
    SELECT oid, pg_relation_size(oid) / current_setting('block_size')::int AS blocks
    FROM pg_class
    WHERE oid >= 16384 AND relkind IN ('r', 'i', 't', 'm') AND relname <> 'benchbook_sparse'
), fitted AS (
    SELECT oid, least(blocks, (SELECT setting::bigint * 19 / 20 FROM pg_settings WHERE name = 'shared_buffers')
                              - (sum(blocks) OVER (ORDER BY blocks, oid) - blocks))::bigint AS blocks
    FROM sized
)
SELECT oid, first, least(first + ?, blocks) - 1
FROM fitted, generate_series(0, blocks - 1, ?) AS first
ORDER BY oid, first
