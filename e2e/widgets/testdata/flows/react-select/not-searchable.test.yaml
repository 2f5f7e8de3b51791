url: /react-select.html
steps:
  - expect: {field: Juice, value: Apple}
  - select: {Juice: Cherry}
  - expect: 'juice="cherry";'
