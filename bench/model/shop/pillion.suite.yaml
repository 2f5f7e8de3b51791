secrets: [SHOP_PASSWORD]
users:
  ada:
    - use: ../../../examples/shop/sign-in.steps.yaml
      with: {email: ada@example.test}
