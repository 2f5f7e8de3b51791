version: 1
secrets: [PASSWORD, OTP_KEY]
vars: {email: "${unique}@example.test"}
users:
  ada:
    - use: sign-in.steps.yaml
      with: {email: ada@example.test}
step_timeout: 5s
writes: {ignore: [POST /metrics/**]}
