# yaml-language-server: $schema=pillion.schema.json
name: The home page loads
steps:
  - goto: APP_PATH
  - expect: {request: APP_REQUEST}
  - expect: {no_console_errors: true}

  # Exact steps name what a person sees:
  # - fill: {Email: ada@example.test}
  # - click: Sign in
  # - expect: Welcome back

  # A goal is done once, by the model or by you, and replayed from then on:
  # - do: Add a blue mug to the cart
  # - expect: 1 item
