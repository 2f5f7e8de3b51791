url: /bootstrap.html
steps:
  - select: {Fruit: Grape}
  - expect: 'fruit="grape";'
  - expect: {field: Fruit, value: Grape}
  - select: {Fruit: Mango}
  - expect: 'fruit="mango";'
