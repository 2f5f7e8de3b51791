name: Buy a mug
tags: [smoke]
as: ada
vars:
  address: 1 ${unique} Street
  day: ${today+7d}
before:
  - http: DELETE /api/cart
steps:
  - do: Add one blue mug to the cart, and go to the checkout
  - expect: 1 × Blue mug
  - do: Order it as a gift, sent by Express to ${address} on ${day}
  - expect: Order confirmed
  - expect: {element: {test_id: total}, text: $27.00}
  - save: order
    from: {test_id: order-id}
  - http: GET /api/orders
    matches:
      - id: ${order}
        gift: true
