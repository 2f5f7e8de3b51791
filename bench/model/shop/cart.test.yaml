name: Open the cart
as: ada
steps:
  - do: Open the cart
  - expect: {url: /cart}
