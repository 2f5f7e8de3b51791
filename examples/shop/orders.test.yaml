name: Orders are private
as: ada
before:
  - http: POST /api/cart/items
    json: {product: ink-vase}
  - http: POST /api/orders
    json:
      address: ${unique} Lane
      shipping: standard
      date: ${today+3d}
steps:
  - click: Orders
  - expect: ${unique} Lane
  - as: grace
  - click: Orders
  - expect:
      text: Your orders
      no_text: ${unique} Lane
