url: /headless-ui.html
steps:
  - click: Delete
  - expect: {element: {role: dialog}, text: Delete this account?}
  - click: Delete
  - expect: 'deleted=true;'
