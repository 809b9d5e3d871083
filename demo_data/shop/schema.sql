-- The retail shop of Quillfeather Coffee Roasters, in Ghent. Every name and number is invented.
CREATE TABLE customers ( -- Members of the loyalty scheme. Walk-in sales have no customer.
  id INTEGER PRIMARY KEY,
  first_name TEXT NOT NULL,
  last_name TEXT NOT NULL,
  email TEXT,
  phone TEXT,
  street TEXT,
  city TEXT NOT NULL,
  country TEXT NOT NULL,
  birth_date DATE,
  password_hash TEXT,
  joined_on DATE NOT NULL
);
CREATE TABLE products ( -- What the shop sells.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL,
  price NUMERIC NOT NULL -- EUR, without VAT
);
CREATE TABLE ingredients ( -- What products are made from.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  unit TEXT NOT NULL
);
CREATE TABLE ingredient_prices ( -- What each ingredient cost, by month.
  ingredient_id INTEGER NOT NULL REFERENCES ingredients,
  month TEXT NOT NULL, -- YYYY-MM
  unit_cost NUMERIC NOT NULL, -- EUR
  PRIMARY KEY (ingredient_id, month)
);
CREATE TABLE recipes ( -- How much of each ingredient goes into one product.
  product_id INTEGER NOT NULL REFERENCES products,
  ingredient_id INTEGER NOT NULL REFERENCES ingredients,
  quantity NUMERIC NOT NULL, -- in the ingredient's unit
  PRIMARY KEY (product_id, ingredient_id)
);
CREATE TABLE orders ( -- Retail sales, at the counter and online. Count only completed ones as revenue.
  id INTEGER PRIMARY KEY,
  customer_id INTEGER REFERENCES customers,
  ordered_at DATETIME NOT NULL,
  channel TEXT NOT NULL, -- counter, web or delivery_app
  status TEXT NOT NULL, -- completed or refunded
  total NUMERIC NOT NULL -- EUR, without VAT; the sum of its lines
);
CREATE TABLE order_lines ( -- The products of each order, with their price and cost at the time.
  id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES orders,
  product_id INTEGER NOT NULL REFERENCES products,
  quantity INTEGER NOT NULL,
  unit_price NUMERIC NOT NULL, -- EUR, without VAT
  unit_cost NUMERIC NOT NULL -- EUR, of the ingredients
);
CREATE TABLE payments ( -- How each order was paid, and the fee that this cost the shop.
  id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES orders,
  method TEXT NOT NULL, -- cash, debit_card, credit_card or delivery_app
  card_number TEXT,
  amount NUMERIC NOT NULL, -- EUR, without VAT
  fee NUMERIC NOT NULL -- EUR
);
CREATE TABLE expenses ( -- The shop's running costs, by month. Ingredients and fees are not in here.
  id INTEGER PRIMARY KEY,
  month TEXT NOT NULL, -- YYYY-MM
  category TEXT NOT NULL,
  amount NUMERIC NOT NULL -- EUR, without VAT
);
CREATE TABLE payroll ( -- What each member of staff was paid.
  id INTEGER PRIMARY KEY,
  month TEXT NOT NULL,
  employee_name TEXT NOT NULL,
  gross_salary NUMERIC NOT NULL
);
CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE INDEX orders_by_time ON orders (ordered_at);
CREATE INDEX lines_by_order ON order_lines (order_id);
CREATE INDEX payments_by_order ON payments (order_id);

INSERT INTO products (name, category, price) VALUES
  ('Espresso', 'Drinks', 2.70), ('Cappuccino', 'Drinks', 3.80), ('Flat White', 'Drinks', 4.10),
  ('Filter Coffee', 'Drinks', 3.40), ('Oat Latte', 'Drinks', 4.50), ('Cold Brew', 'Drinks', 4.20),
  ('Hot Chocolate', 'Drinks', 4.00), ('Mocha', 'Drinks', 4.60), ('Croissant', 'Bakery', 2.40),
  ('Brownie', 'Bakery', 3.30), ('House Espresso 250 g', 'Beans', 10.50),
  ('Ethiopia Guji 250 g', 'Beans', 14.50), ('House Espresso 1 kg', 'Beans', 34.00),
  ('Pour-Over Set', 'Equipment', 39.00);
INSERT INTO ingredients (name, unit) VALUES
  ('House blend', 'kg'), ('Ethiopia Guji', 'kg'), ('Milk', 'l'), ('Oat drink', 'l'),
  ('Cocoa', 'kg'), ('Butter', 'kg'), ('Pour-over set, bought in', 'piece');
INSERT INTO recipes VALUES
  (1, 1, 0.018), (2, 1, 0.018), (2, 3, 0.15), (3, 1, 0.02), (3, 3, 0.14), (4, 2, 0.018),
  (5, 1, 0.018), (5, 4, 0.25), (6, 1, 0.03), (7, 5, 0.05), (7, 3, 0.25), (8, 1, 0.018),
  (8, 5, 0.035), (8, 3, 0.2), (9, 6, 0.06), (10, 5, 0.045), (10, 6, 0.04), (11, 1, 0.25),
  (12, 2, 0.25), (13, 1, 1), (14, 7, 1);
