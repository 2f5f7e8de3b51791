url: /shoelace.html
steps:
  - click: Popular
  - expect: 'tab="popular";'
  - expect: {no_text: We ship within two days}
  - click: Shipping
  - expect: We ship within two days
