name: Add a mug
as: ada
steps:
  - do: Add the blue mug to the cart
  - http: GET /api/cart
    contains: blue-mug
