name: Start a project and report a fault
secrets: [GITEA_PASSWORD]
timeout: 3m
steps:
  - goto: /user/login
  - do: Sign in as ada with the password ${GITEA_PASSWORD}
  - do: Create a repository called mugs, with a README
  - do: Add the line "Blue mugs only." to the README, and commit it
  - http: GET /ada/mugs/raw/branch/main/README.md
    contains: Blue mugs only.

  - goto: /ada/mugs/labels
  - do: Use the default set of labels
  - goto: /ada/mugs/projects/new
  - do: Create a basic kanban board called Launch

  - goto: /ada/mugs/issues/new
  - do: File the issue "Chipped handle" on the Launch board, labelled bug, with report.txt attached
  - http: GET /api/v1/repos/ada/mugs/issues/1
    matches:
      title: Chipped handle
      labels: [{name: bug}]
      assets: [{name: report.txt}]

  - goto: /ada/mugs/projects/1
  - do: Drag the card "Chipped handle" to In Progress
  - goto: /ada/mugs/issues/1
  - expect: moved this to In Progress
