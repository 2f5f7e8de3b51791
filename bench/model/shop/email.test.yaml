name: Type an address
steps:
  - do: Type ada@example.test into the Email field
  - expect: {element: Email, value: ada@example.test}
