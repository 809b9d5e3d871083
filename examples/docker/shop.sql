-- Run once by psql (15 or later), as the superuser, when the compose file's PostgreSQL first starts.
\getenv reader_password READER_PASSWORD
\getenv state_password STATE_PASSWORD

-- The bridge's own data: tasks and confirmations. It makes the tables itself.
CREATE ROLE bridge_state LOGIN PASSWORD :'state_password';
CREATE DATABASE bridge_state OWNER bridge_state;
REVOKE ALL ON DATABASE bridge_state FROM PUBLIC;

-- A small shop, and a role that can only read it.
CREATE ROLE shop_reader LOGIN PASSWORD :'reader_password';
CREATE DATABASE shop;
REVOKE ALL ON DATABASE shop FROM PUBLIC;
GRANT CONNECT ON DATABASE shop TO shop_reader;
\connect shop

CREATE TABLE customers (
    id integer PRIMARY KEY,
    company text NOT NULL,
    email text,
    city text);
CREATE TABLE orders (
    id integer PRIMARY KEY,
    customer_id integer NOT NULL REFERENCES customers,
    ordered_on date NOT NULL,
    total numeric(10, 2) NOT NULL);

INSERT INTO customers VALUES
    (1, 'Harbour Canteen', 'orders@harbour.example', 'Ostend'),
    (2, 'Linden Bakery', 'office@linden.example', 'Ghent'),
    (3, 'Station Kiosk', 'kiosk@station.example', 'Liège');
INSERT INTO orders
    SELECT n, 1 + n % 3, current_date - 3 * n, 40 + 7.25 * (n % 11) FROM generate_series(1, 60) AS n;

GRANT SELECT ON ALL TABLES IN SCHEMA public TO shop_reader;
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO shop_reader;
