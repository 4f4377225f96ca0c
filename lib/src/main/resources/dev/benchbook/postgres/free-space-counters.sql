SELECT name, total FROM benchbook_free_space_counters()
