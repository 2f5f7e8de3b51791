name: Open the sign-in page
steps:
  - do: Open the Sign In page
  - expect: {url: /user/login*}
