url: /shoelace.html
steps:
  - fill: {Volume: 75}
  - expect: 'volume=75;'
