name: Type a user name
steps:
  - goto: /user/login
  - do: Type ada into the user name field
  - expect: {element: {css: "#user_name"}, value: ada}
