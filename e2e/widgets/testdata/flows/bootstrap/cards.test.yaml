url: /bootstrap.html
steps:
  - expect: {element: Buy, in: Wall clock, count: 0}
  - click: Buy
    in: Desk lamp
  - expect: 'did="buy lamp";'
