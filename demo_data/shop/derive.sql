-- Runs once the orders are in. temp.months has each month, and how many months ago it was.

-- All costs creep up, but cocoa has more than tripled in the last eight months.
INSERT INTO ingredient_prices
WITH base (id, cost) AS (VALUES (1, 15.0), (2, 23.0), (3, 1.1), (4, 1.8), (5, 13.0), (6, 8.5), (7, 21.0))
SELECT id, month, round(cost * (1 - 0.003 * ago) * iif(id = 5 AND ago < 8, 1 + 0.3 * (8 - ago), 1), 2)
FROM base, months;

CREATE TEMP TABLE costs (product_id INTEGER, month TEXT, cost REAL, PRIMARY KEY (product_id, month));
INSERT INTO costs
SELECT product_id, month, round(sum(quantity * unit_cost), 2)
FROM recipes JOIN ingredient_prices USING (ingredient_id) GROUP BY 1, 2;

INSERT INTO order_lines (order_id, product_id, quantity, unit_price, unit_cost)
SELECT s.order_id, s.product_id, s.quantity, p.price, c.cost
FROM sold s CROSS JOIN products p ON p.id = s.product_id
CROSS JOIN costs c ON c.product_id = s.product_id AND c.month = s.month;

UPDATE orders SET total =
  (SELECT round(sum(quantity * unit_price), 2) FROM order_lines WHERE order_id = orders.id);

-- The delivery app keeps over a quarter of each sale. The card numbers are public test numbers.
INSERT INTO payments (order_id, method, card_number, amount, fee)
SELECT id, method,
       CASE method WHEN 'credit_card' THEN '5555555555554444' WHEN 'debit_card' THEN '4111111111111111' END,
       total,
       round(CASE method WHEN 'cash' THEN 0 WHEN 'debit_card' THEN 0.06
                         WHEN 'credit_card' THEN 0.1 + total * 0.019 ELSE total * 0.28 END, 2)
FROM (SELECT id, total, CASE WHEN channel = 'delivery_app' THEN channel
                             WHEN channel = 'counter' AND id * 7 % 11 < 2 THEN 'cash'
                             WHEN id * 5 % 13 < 4 THEN 'credit_card' ELSE 'debit_card' END AS method
      FROM orders);

INSERT INTO payroll (month, employee_name, gross_salary)
WITH staff (name, pay) AS (VALUES ('Lotte Verbrugge', 2850), ('Samir Haddaoui', 1650), ('Noor Delannoy', 900))
SELECT month, name, pay FROM months, staff;

-- The rent went up a year ago, and the espresso machine broke down four months ago.
INSERT INTO expenses (month, category, amount)
SELECT * FROM (
  SELECT month, 'Rent', iif(ago < 12, 1750, 1550) FROM months
  UNION ALL SELECT month, 'Staff', sum(gross_salary) FROM payroll GROUP BY month
  UNION ALL SELECT month, 'Energy', 380 + 35 * abs(substr(month, 6) - 7) FROM months
  UNION ALL SELECT month, 'Marketing', 150 + ago * 37 % 120 FROM months
  UNION ALL SELECT month, 'Repairs', iif(ago = 4, 2900, 40 + ago * 53 % 90) FROM months
) ORDER BY 1, 2;
