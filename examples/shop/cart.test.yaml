name: Change the cart
as: ada
before:
  - http: DELETE /api/cart
steps:
  - do: Add a moss bowl and a rust mug to the cart, and open the cart
  - expect: {element: {test_id: subtotal}, text: $42.00}
  - do: Change the quantity of the moss bowl to 3, and remove the rust mug
  - expect: {element: {test_id: subtotal}, text: $72.00}
  - expect: {element: {test_id: cart-count}, text: "3"}
  - expect: {no_text: Rust mug}
