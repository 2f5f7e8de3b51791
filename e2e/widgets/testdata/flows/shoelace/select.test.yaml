url: /shoelace.html
steps:
  - select: {Fruit: Grape}
  - expect: 'fruit="grape";'
  - expect: {field: Fruit, value: Grape}
