url: /bootstrap.html
steps:
  - select: {Room: Room 180}
  - expect: 'room="room 180";'
