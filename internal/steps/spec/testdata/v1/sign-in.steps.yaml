version: 1
description: Signs in.
params: {email: nobody@example.test}
steps:
  - fill:
      Email: ${email}
      Password: ${PASSWORD}
      Code: ${totp:OTP_KEY}
  - click: Sign in
