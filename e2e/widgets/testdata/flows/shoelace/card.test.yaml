url: /shoelace.html
steps:
  - click: Buy
    in: Wall clock
  - expect: 'bought="clock";'
