\set seed random(0, 4000000000000000000)
SELECT benchbook_free_space_calls('benchbook_sparse', %d, %b, 2000, :seed);
