url: /shoelace.html
steps:
  - select: {Basket: [Apple, Mango]}
  - check: Accept the terms
  - expect: 'basket=["apple","mango"];'
  - expect: 'terms=true;'
  - expect: {field: Basket, value: "Apple, Mango"}
