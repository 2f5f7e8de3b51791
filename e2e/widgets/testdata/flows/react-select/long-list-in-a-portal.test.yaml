url: /react-select.html
steps:
  - select: {Room: Room 150}
  - expect: 'room="room 150";'
