# yaml-language-server: $schema=../../docs/test.schema.json
secrets: [SHOP_PASSWORD]
users:
  ada:
    - use: sign-in.steps.yaml
      with: {email: ada@example.test}
  grace:
    - use: sign-in.steps.yaml
      with: {email: grace@example.test}
