ALTER ROLE benchbook PASSWORD '%s';
