url: /element-plus.html
steps:
  - select: {Basket: [Apple, Mango]}
  - select: {Juice: Cherry}
  - expect: 'basket=["apple","mango"];'
  - expect: 'juice="cherry";'
