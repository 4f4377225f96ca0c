-- begin
BEGIN
-- commit
COMMIT
-- rollback
ROLLBACK
-- taxes
SELECT c_discount, c_last, c_credit, w_tax FROM customer, warehouse
WHERE w_id = c_w_id AND c_w_id = ? AND c_d_id = ? AND c_id = ?
-- nextOrder
UPDATE district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = ? AND d_id = ? RETURNING d_next_o_id - 1, d_tax
-- addOrder
WITH added AS (INSERT INTO orders VALUES (?, ?, ?, ?, NULL, ?, ?, now()) RETURNING o_w_id, o_d_id, o_id)
INSERT INTO new_order SELECT * FROM added
-- addLine
WITH asked (w, d, o, n, i, supplier, quantity) AS (VALUES (?::int, ?::int, ?::int, ?::int, ?::int, ?::int, ?::int)),
taken AS (
    UPDATE stock SET s_quantity = s_quantity - quantity + CASE WHEN s_quantity - quantity < 10 THEN 91 ELSE 0 END,
        s_ytd = s_ytd + quantity, s_order_cnt = s_order_cnt + 1, s_remote_cnt = s_remote_cnt + (supplier <> w)::int
    FROM asked WHERE s_w_id = supplier AND s_i_id = i
    RETURNING (ARRAY[s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05,
                     s_dist_06, s_dist_07, s_dist_08, s_dist_09, s_dist_10])[d] AS info)
INSERT INTO order_line SELECT w, d, o, n, i, supplier, NULL, quantity, quantity * i_price, info
FROM asked, taken, item WHERE i_id = i
RETURNING ol_amount
-- payWarehouse
UPDATE warehouse SET w_ytd = w_ytd + ? / 100.0 WHERE w_id = ? RETURNING w_name, w_street_1, w_street_2, w_city, w_state, w_zip
-- payDistrict
UPDATE district SET d_ytd = d_ytd + ? / 100.0 WHERE d_w_id = ? AND d_id = ?
RETURNING d_name, d_street_1, d_street_2, d_city, d_state, d_zip
-- namesakes
SELECT c_id FROM customer WHERE c_w_id = ? AND c_d_id = ? AND c_last = ? ORDER BY c_first
-- payCustomer
UPDATE customer SET c_balance = c_balance - amount, c_ytd_payment = c_ytd_payment + amount, c_payment_cnt = c_payment_cnt + 1,
    c_data = CASE c_credit WHEN 'BC' THEN left(concat_ws(' ', c_id, c_d_id, c_w_id, d, w, amount, c_data), 500) ELSE c_data END
FROM (VALUES (round(? / 100.0, 2), ?::int, ?::int)) AS paid (amount, w, d)
WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?
RETURNING c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state, c_zip, c_phone, c_since, c_credit, c_balance
-- addHistory
INSERT INTO history VALUES (?, ?, ?, ?, ?, now(), ? / 100.0, ?)
-- lastOrder
SELECT o_id, o_entry_d, o_carrier_id, c_first, c_middle, c_last, c_balance FROM customer, orders
WHERE (o_w_id, o_d_id, o_c_id) = (c_w_id, c_d_id, c_id) AND c_w_id = ? AND c_d_id = ? AND c_id = ?
ORDER BY o_id DESC LIMIT 1
-- orderLines
SELECT ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_delivery_d FROM order_line
WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ?
-- takeOldest
DELETE FROM new_order WHERE (no_w_id, no_d_id, no_o_id) =
    (SELECT no_w_id, no_d_id, no_o_id FROM new_order WHERE no_w_id = ? AND no_d_id = ? ORDER BY no_o_id LIMIT 1 FOR UPDATE)
RETURNING no_o_id
-- deliver
WITH asked (w, d, o, carrier) AS (VALUES (?::int, ?::int, ?::int, ?::int)),
sent AS (UPDATE orders SET o_carrier_id = carrier FROM asked WHERE (o_w_id, o_d_id, o_id) = (w, d, o) RETURNING o_c_id),
lines AS (UPDATE order_line SET ol_delivery_d = now() FROM asked WHERE (ol_w_id, ol_d_id, ol_o_id) = (w, d, o) RETURNING ol_amount)
UPDATE customer SET c_balance = c_balance + (SELECT sum(ol_amount) FROM lines), c_delivery_cnt = c_delivery_cnt + 1
FROM asked WHERE (c_w_id, c_d_id, c_id) = (w, d, (SELECT o_c_id FROM sent))
-- newestOrder
SELECT d_next_o_id FROM district WHERE d_w_id = ? AND d_id = ?
-- lowStock
SELECT count(*) FROM (SELECT DISTINCT ol_w_id, ol_i_id FROM order_line
                      WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id >= ? AND ol_o_id < ?) AS recent
WHERE (SELECT s_quantity FROM stock WHERE s_w_id = ol_w_id AND s_i_id = ol_i_id) < ?
