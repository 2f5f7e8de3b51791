url: /headless-ui.html
steps:
  - select: {Room: Room 120}
  - expect: 'room="Room 120";'
