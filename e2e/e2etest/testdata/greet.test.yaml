name: It greets
steps:
  - goto: /?name=Ada
  - expect: Hello, Ada
    timeout: 3s
