url: /bootstrap.html
steps:
  - select: {Imported fruit: Cherry}
  - expect: 'remote="cherry";'
