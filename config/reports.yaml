# The built-in reports. This file is compiled into the program; docs/reports.md explains it.

# The ERP's mirror as the relations that reports read. A report_mapping does the same for your
# own database.
erp_relations:
  customers:
    from: erp_partners
    columns: {id: id, name: name, email: email, city: city, country: country, region: region,
              segment: segment, parent_id: CASE WHEN is_person THEN parent_id END}
  products:
    from: erp_products
    columns: {id: id, name: name, category: category}
  orders:
    from: erp_orders
    where: company_amount_untaxed IS NOT NULL
    columns: {id: id, customer_id: partner_id, date: date, amount: company_amount_untaxed}
  order_lines:
    from: erp_order_lines
    where: company_amount IS NOT NULL
    columns: {document_id: order_id, date: date, product_id: product_id, amount: company_amount}
  invoices:
    from: erp_invoices
    where: company_amount_untaxed IS NOT NULL
    columns: {id: id, customer_id: partner_id, date: date, amount: company_amount_untaxed,
              is_credit: kind = 'credit_note'}
  invoice_lines:
    from: erp_invoice_lines
    where: company_amount IS NOT NULL
    columns: {document_id: invoice_id, date: date, product_id: product_id, amount: company_amount}
  undelivered_orders:
    from: erp_orders
    where: delivery IN ('pending', 'partial') AND state = 'confirmed'
    columns: {id: id, number: number, customer_id: partner_id, date: date,
              promised_date: promised_date, amount: company_amount_untaxed}
  receivables:
    from: erp_receivables
    columns: {customer_id: partner_id, due_date: due_date, amount: company_amount}
  paid_invoices:
    from: erp_invoices
    where: kind = 'invoice' AND paid_date IS NOT NULL AND NOT credited_in_full
    columns: {customer_id: partner_id, days_late: julianday(paid_date) - julianday(due_date)}

# Each runs on SQLite and on PostgreSQL, and reads relations and other queries as report_NAME.
# report_sales and report_sale_lines are the orders or the invoices, as `basis` says, and
# report_groups is one of the by_ queries. Names are joined after adding up, so they may be masked.
queries:
  any_sale: SELECT id FROM report_sales LIMIT 1
  first_and_last_sale: SELECT min(date) AS first_date, max(date) AS last_date FROM report_sales
  period_sales: |
    SELECT id, customer_id, date, amount, is_credit FROM report_sales
    WHERE date >= :first AND date < :after
  period_lines: |
    SELECT document_id, product_id, amount FROM report_sale_lines
    WHERE date >= :first AND date < :after
  # Counting all documents and taking these off is quicker than testing every line.
  credit_lines: |
    SELECT document_id, product_id FROM report_sale_lines
    WHERE document_id IN (SELECT id FROM report_period_sales WHERE is_credit = 1)
  sales_in_all: |
    SELECT sum(amount) AS all_revenue, sum(1 - is_credit) AS all_orders FROM report_period_sales
  sales_in_groups: |
    SELECT g.item, g.label, g.revenue, g.orders, t.all_revenue, t.all_orders
    FROM report_sales_in_all t CROSS JOIN report_groups g ORDER BY g.item

  per_customer: |
    SELECT customer_id, sum(amount) AS revenue, sum(1 - is_credit) AS orders
    FROM report_period_sales GROUP BY customer_id
  by_customer: |
    SELECT s.customer_id AS item, c.name AS label, s.revenue, s.orders
    FROM report_per_customer s LEFT JOIN report_customers c ON c.id = s.customer_id
  by_region: |
    SELECT c.region AS item, c.region AS label, sum(s.revenue) AS revenue, sum(s.orders) AS orders
    FROM report_per_customer s LEFT JOIN report_customers c ON c.id = s.customer_id
    GROUP BY c.region
  by_segment: |
    SELECT c.segment AS item, c.segment AS label, sum(s.revenue) AS revenue, sum(s.orders) AS orders
    FROM report_per_customer s LEFT JOIN report_customers c ON c.id = s.customer_id
    GROUP BY c.segment
  per_date: |
    SELECT CAST(date AS text) AS moment, sum(amount) AS revenue, sum(1 - is_credit) AS orders
    FROM report_period_sales GROUP BY date
  by_day: |
    SELECT substr(moment, 1, 10) AS item, substr(moment, 1, 10) AS label, sum(revenue) AS revenue,
      sum(orders) AS orders
    FROM report_per_date GROUP BY 1, 2
  by_month: |
    SELECT substr(moment, 1, 7) AS item, substr(moment, 1, 7) AS label, sum(revenue) AS revenue,
      sum(orders) AS orders
    FROM report_per_date GROUP BY 1, 2
  by_product: |
    SELECT s.product_id AS item, p.name AS label, s.revenue, s.orders
    FROM (SELECT product_id, sum(revenue) AS revenue, sum(orders) AS orders FROM (
            SELECT product_id, sum(amount) AS revenue, count(DISTINCT document_id) AS orders
            FROM report_period_lines GROUP BY product_id
            UNION ALL
            SELECT product_id, 0, -count(DISTINCT document_id)
            FROM report_credit_lines GROUP BY product_id) parts
          GROUP BY product_id) s
    LEFT JOIN report_products p ON p.id = s.product_id
  by_category: |
    SELECT category AS item, category AS label, sum(revenue) AS revenue, sum(orders) AS orders FROM (
      SELECT p.category, sum(l.amount) AS revenue, count(DISTINCT l.document_id) AS orders
      FROM report_period_lines l LEFT JOIN report_products p ON p.id = l.product_id
      GROUP BY p.category
      UNION ALL
      SELECT p.category, 0, -count(DISTINCT l.document_id)
      FROM report_credit_lines l LEFT JOIN report_products p ON p.id = l.product_id
      GROUP BY p.category) parts
    GROUP BY category

  customer_names: SELECT id, name FROM report_customers ORDER BY id
  customers_with_email: |
    SELECT id, parent_id FROM report_customers WHERE lower(trim(email)) = :address ORDER BY id
  one_customer: |
    SELECT c.id, c.name, c.city, c.country, s.revenue, s.orders, s.last_order
    FROM report_customers c CROSS JOIN (
      SELECT sum(amount) AS revenue, sum(1 - is_credit) AS orders,
        max(CASE WHEN is_credit = 0 THEN date END) AS last_order
      FROM report_sales WHERE customer_id = :customer) s
    WHERE c.id = :customer
  buyers: |
    SELECT s.customer_id AS id, c.name, c.city, c.country, s.revenue, s.orders, s.last_order
    FROM (SELECT customer_id, sum(amount) AS revenue, sum(1 - is_credit) AS orders,
            max(CASE WHEN is_credit = 0 THEN date END) AS last_order
          FROM report_sales WHERE customer_id IS NOT NULL GROUP BY customer_id) s
    LEFT JOIN report_customers c ON c.id = s.customer_id ORDER BY s.customer_id

  late_orders: |
    SELECT o.id, o.number, o.customer_id, c.name, o.date, o.promised_date, o.amount,
      (SELECT sum(amount) FROM report_undelivered_orders WHERE promised_date < :today) AS all_amounts
    FROM report_undelivered_orders o LEFT JOIN report_customers c ON c.id = o.customer_id
    WHERE o.promised_date < :today ORDER BY o.promised_date, o.id
  unpromised_orders: |
    SELECT count(*) AS orders FROM report_undelivered_orders WHERE promised_date IS NULL

  # report_owed is the receivables, or owed_by_one.
  owed_by_one: SELECT customer_id, due_date, amount FROM report_receivables WHERE customer_id = :customer
  by_age: |
    SELECT customer_id, amount,
      CASE WHEN due_date < :ago_0 THEN amount END AS overdue,
      CASE WHEN due_date < :ago_30 THEN amount END AS over_30,
      CASE WHEN due_date < :ago_60 THEN amount END AS over_60,
      CASE WHEN due_date < :ago_90 THEN amount END AS over_90
    FROM report_owed
  owed_in_all: |
    SELECT sum(amount) AS total, sum(overdue) AS overdue, sum(over_30) AS over_30,
      sum(over_60) AS over_60, sum(over_90) AS over_90,
      (SELECT count(*) FROM (SELECT DISTINCT customer_id FROM report_owed) d) AS debtors
    FROM report_by_age
  debtors: |
    SELECT d.customer_id AS id, c.name, d.total, d.overdue, d.over_30, d.over_60, d.over_90
    FROM (SELECT customer_id, coalesce(sum(amount), 0) AS total, coalesce(sum(overdue), 0) AS overdue,
            sum(over_30) AS over_30, sum(over_60) AS over_60, sum(over_90) AS over_90
          FROM report_by_age GROUP BY customer_id
          ORDER BY 3 DESC, 2 DESC, 1 LIMIT :rows OFFSET :skipped) d
    LEFT JOIN report_customers c ON c.id = d.customer_id
    ORDER BY d.overdue DESC, d.total DESC, d.customer_id
  named_customer: SELECT id, name, parent_id FROM report_customers WHERE id = :customer
  days_late: |
    SELECT avg(CASE WHEN days_late < 0 THEN 0 ELSE days_late END) AS average
    FROM report_paid_invoices WHERE customer_id = :customer
