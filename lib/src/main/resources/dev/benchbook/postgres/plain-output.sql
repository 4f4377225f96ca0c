-- The settings that decide how a value is written, fixed for this session.
SELECT set_config(name, value, false) FROM (VALUES ('extra_float_digits', '3'), ('timezone', 'UTC'), ('intervalstyle', 'postgres'),
    ('bytea_output', 'hex'), ('lc_monetary', 'C'), ('search_path', 'pg_catalog'), ('quote_all_identifiers', 'off')) AS fixed (name, value)
