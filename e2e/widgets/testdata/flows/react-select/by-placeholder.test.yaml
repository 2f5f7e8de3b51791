url: /react-select.html
steps:
  - select: {Choose a dessert: Cherry}
  - expect: 'dessert="cherry";'
