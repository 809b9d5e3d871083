# The resource glossary://business-terms. A `glossary` in your erp-bridge.yaml adds terms, and
# replaces those of the same name.
glossary:
  revenue: >-
    Sales net of tax and discounts, in the company's currency. Drafts, quotations and cancelled
    documents do not count. In SQL it is SUM(company_amount_untaxed) of erp_invoices or erp_orders.
  basis: >-
    What revenue is counted from. `orders` are confirmed sales orders, by order date. `invoices`
    are issued invoices less credit notes, by invoice date, and agree with the books. The two
    differ while an order is not yet invoiced, and where an invoice has no order.
  orders: >-
    The number of confirmed orders, or of invoices; a credit note is not one. An order counts once
    for each product or category on it, so those groups add up to more than the total.
  average order value: Revenue divided by orders.
  previous period: >-
    As many whole months or days, just before the period. For one that runs to date, such as ytd,
    it is the same part of the year, quarter, month or week before.
  region: The customer's state or province, or else its country.
  segment: The customer's industry or category.
  lifetime revenue: >-
    A customer's revenue since the records began. Unless a basis is given, it is that of its orders
    or of its invoices, whichever is higher.
  inactive customer: One that has bought before, but not for the given number of days or more.
  late order: A confirmed order that is not fully delivered, and was promised for before today.
  receivable: >-
    What a customer still owes, with tax, in the company's currency: each instalment less its part
    payments. Credits and payments that are not yet matched are negative.
  ageing: Receivables by days past their due date. What is due today is not yet overdue.
  average days late: >-
    The mean number of days from due date to full payment, over the invoices that a customer has
    paid. One that was paid early counts as 0, and one that was credited in full is left out.
  as_of: The moment of the copy that answered. All that was booked before it is included.
