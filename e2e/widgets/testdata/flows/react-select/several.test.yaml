url: /react-select.html
steps:
  - select: {Basket: [Apple, Mango]}
  - expect: 'basket=["apple","mango"];'
  - expect: {field: Basket, value: "Apple, Mango"}
  - click: Remove Apple
  - expect: 'basket=["mango"];'
