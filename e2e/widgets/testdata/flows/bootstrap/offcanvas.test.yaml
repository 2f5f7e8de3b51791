url: /bootstrap.html
steps:
  - expect: {no_text: Your cart is empty}
  - click: Open the cart
  - expect: Your cart is empty
  - click: Close
  - expect: {no_text: Your cart is empty}
