url: /headless-ui.html
steps:
  - select: {Fruit: Cherry}
  - expect: 'fruit="Cherry";'
  - expect: {field: Fruit, value: Cherry}
