url: /element-plus.html
steps:
  - select: {Room: Room 60}
  - expect: 'room="room 60";'
