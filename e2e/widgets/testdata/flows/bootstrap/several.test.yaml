url: /bootstrap.html
steps:
  - select: {Basket: [Apple, Mango]}
  - select: {Room: Room 3}
  - expect: 'basket=["apple","mango"];'
  - expect: 'room="room 3";'
