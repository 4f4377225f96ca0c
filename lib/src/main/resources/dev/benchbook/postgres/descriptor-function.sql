CREATE OR REPLACE FUNCTION pg_temp.descriptor_fields(OUT name text, OUT start int, OUT size int, OUT address bigint)
RETURNS SETOF record LANGUAGE C AS '../benchbook.so', 'benchbook_descriptor_fields'
