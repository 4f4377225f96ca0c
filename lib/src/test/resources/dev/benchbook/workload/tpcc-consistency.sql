-- The rows that break conditions 1 to 4 of clause 3.3.2.
SELECT (SELECT count(*) FROM warehouse WHERE w_ytd <> (SELECT sum(d_ytd) FROM district WHERE d_w_id = w_id)),
       (SELECT count(*) FROM district
        WHERE d_next_o_id - 1 <> (SELECT max(o_id) FROM orders WHERE (o_w_id, o_d_id) = (d_w_id, d_id))
           OR d_next_o_id - 1 <> (SELECT max(no_o_id) FROM new_order WHERE (no_w_id, no_d_id) = (d_w_id, d_id))),
       (SELECT count(*) FROM (SELECT FROM new_order GROUP BY no_w_id, no_d_id HAVING max(no_o_id) - min(no_o_id) + 1 <> count(*)) AS gaps),
       (SELECT count(*) FROM district
        WHERE (SELECT sum(o_ol_cnt) FROM orders WHERE (o_w_id, o_d_id) = (d_w_id, d_id))
           <> (SELECT count(*) FROM order_line WHERE (ol_w_id, ol_d_id) = (d_w_id, d_id)))
