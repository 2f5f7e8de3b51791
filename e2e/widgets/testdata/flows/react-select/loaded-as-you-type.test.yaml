url: /react-select.html
steps:
  - select: {Imported fruit: Grapefruit}
  - expect: 'remote="grapefruit";'
