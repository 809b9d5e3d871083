# Reports on your own database, with Northwind for SQLite as the example. See docs/reports.md.
#   erp-bridge --config config/northwind.yaml --database-url northwind.sqlite \
#     call get_sales_summary period=1997 group_by=category

report_mapping:
  currency: USD
  relations:
    customers:
      from: Customers
      columns:
        id: CustomerID
        name: CompanyName
        city: City
        country: Country
        region: coalesce(Region, Country)
    products:
      from: Products p LEFT JOIN Categories c ON c.CategoryID = p.CategoryID
      columns: {id: p.ProductID, name: p.ProductName, category: c.CategoryName}
    orders:
      from: Orders o
      columns:
        id: o.OrderID
        customer_id: o.CustomerID
        date: o.OrderDate
        amount: &order_amount >-
          (SELECT sum(d.UnitPrice * d.Quantity * (1 - d.Discount))
           FROM [Order Details] d WHERE d.OrderID = o.OrderID)
    order_lines:
      from: Orders o JOIN [Order Details] d ON d.OrderID = o.OrderID
      columns:
        document_id: o.OrderID
        date: o.OrderDate
        product_id: d.ProductID
        amount: d.UnitPrice * d.Quantity * (1 - d.Discount)
    undelivered_orders:
      from: Orders o
      where: o.ShippedDate IS NULL
      columns:
        id: o.OrderID
        customer_id: o.CustomerID
        date: o.OrderDate
        promised_date: o.RequiredDate
        amount: *order_amount

custom_tools:
  low_stock:
    description: Lists the products that are still sold and have few units in stock.
    parameters:
      below: {type: integer, description: Units in stock., default: 10, min: 0}
      category: {type: text, description: Only this category., optional: true}
    sql: |
      SELECT p.ProductName AS product, p.UnitsInStock AS in_stock, p.UnitsOnOrder AS on_order
      FROM Products p JOIN Categories c ON c.CategoryID = p.CategoryID
      WHERE p.Discontinued = '0' AND p.UnitsInStock < :below
        AND (:category IS NULL OR c.CategoryName = :category)
      ORDER BY p.UnitsInStock, p.ProductID

glossary:
  revenue: The order lines' price times quantity, less the discount. Freight is not revenue.
