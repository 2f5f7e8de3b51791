url: /bootstrap.html
steps:
  - click: New order
  - select: {Extras: [Banana, Cherry]}
  - click: Save
  - expect: 'extras=["banana","cherry"];'
  - expect: 'did="order";'
