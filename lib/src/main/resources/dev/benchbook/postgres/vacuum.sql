-- Frozen rows need no hint bits set, so a read-only load writes nothing.
VACUUM (FREEZE, ANALYZE);
