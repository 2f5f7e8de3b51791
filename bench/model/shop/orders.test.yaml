name: Open the orders
as: ada
steps:
  - do: Open the Orders page
  - expect: Your orders
