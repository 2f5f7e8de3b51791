name: Sign in and out
tags: [smoke]
steps:
  - fill: {Email: ada@example.test, Password: not the password}
  - click: Sign in
  - expect: Wrong email or password
  - use: sign-in.steps.yaml
    with: {email: ada@example.test}
  - click: Sign out
  - expect: {url: /login}
