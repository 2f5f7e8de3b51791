params: [email]
steps:
  - fill:
      Email: ${email}
      Password: ${SHOP_PASSWORD}
  - click: Sign in
  - expect: Fresh from the kiln
