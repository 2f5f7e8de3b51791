url: /react-select.html
steps:
  - select: {Dessert: Banana}
  - expect: 'dessert="banana";'
