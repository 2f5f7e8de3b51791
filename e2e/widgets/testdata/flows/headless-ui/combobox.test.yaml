url: /headless-ui.html
steps:
  - select: {Juice: Grape}
  - expect: 'juice="Grape";'
  - expect: {field: Juice, value: Grape}
