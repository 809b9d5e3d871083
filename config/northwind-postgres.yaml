# Reports on your own database, with Northwind for PostgreSQL as the example. See docs/reports.md.
#   erp-bridge --config config/northwind-postgres.yaml --database-url postgresql:///northwind \
#     call get_sales_summary period=1997 group_by=category

report_mapping:
  currency: USD
  relations:
    customers:
      from: customers
      columns:
        id: customer_id
        name: company_name
        city: city
        country: country
        region: coalesce(region, country)
    products:
      from: products p LEFT JOIN categories c ON c.category_id = p.category_id
      columns: {id: p.product_id, name: p.product_name, category: c.category_name}
    orders:
      from: orders o
      columns:
        id: o.order_id
        customer_id: o.customer_id
        date: o.order_date
        amount: &order_amount >-
          (SELECT sum(d.unit_price::numeric * d.quantity * (1 - d.discount::numeric))
           FROM order_details d WHERE d.order_id = o.order_id)
    order_lines:
      from: orders o JOIN order_details d ON d.order_id = o.order_id
      columns:
        document_id: o.order_id
        date: o.order_date
        product_id: d.product_id
        amount: d.unit_price::numeric * d.quantity * (1 - d.discount::numeric)
    undelivered_orders:
      from: orders o
      where: o.shipped_date IS NULL
      columns:
        id: o.order_id
        customer_id: o.customer_id
        date: o.order_date
        promised_date: o.required_date
        amount: *order_amount

custom_tools:
  low_stock:
    description: Lists the products that are still sold and have few units in stock.
    parameters:
      below: {type: integer, description: Units in stock., default: 10, min: 0}
      category: {type: text, description: Only this category., optional: true}
    sql: |
      SELECT p.product_name AS product, p.units_in_stock AS in_stock, p.units_on_order AS on_order
      FROM products p JOIN categories c ON c.category_id = p.category_id
      WHERE p.discontinued = 0 AND p.units_in_stock < :below
        AND (:category IS NULL OR c.category_name = :category)
      ORDER BY p.units_in_stock, p.product_id

glossary:
  revenue: The order lines' price times quantity, less the discount. Freight is not revenue.
