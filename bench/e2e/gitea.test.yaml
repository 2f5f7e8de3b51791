name: Report a fault in the ${part}
secrets: [GITEA_PASSWORD]
each: [{part: handle}, {part: glaze}, {part: rim}, {part: lid}, {part: base}, {part: spout}]
users:
  ada:
    - fill: {Username or Email Address: ada, Password: "${GITEA_PASSWORD}"}
    - click: {role: button, name: Sign In}
    - expect: {url: /repo/create}
as: ada
url: /repo/create
steps:
  - fill: {Repository Name: "${part}-${unique}"}
  - click: Create Repository
  - click: {role: link, name: Issues}
    in: {css: overflow-menu}
  - click: New Issue
  - fill: {Title: "Chipped ${part}"}
  - click: Create Issue
  - expect: "Chipped ${part} #1"
