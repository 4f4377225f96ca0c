-- Out of the way of a user's own schema.
CREATE EXTENSION pg_prewarm SCHEMA pg_catalog;
