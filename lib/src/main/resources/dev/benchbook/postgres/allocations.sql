SELECT name, off, size FROM pg_shmem_allocations WHERE name IS NOT NULL AND off IS NOT NULL ORDER BY off
