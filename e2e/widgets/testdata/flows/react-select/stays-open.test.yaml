url: /react-select.html
steps:
  - select: {Salad: [Banana, Cherry]}
  - select: {Juice: Mango}
  - expect: 'salad=["banana","cherry"];'
  - expect: 'juice="mango";'
