name: Start a project and report a fault
secrets: [GITEA_PASSWORD]
vars:
  repo: mugs-${unique}
step_timeout: 30s
steps:
  - goto: /user/login
  - do: Sign in as ada with the password ${GITEA_PASSWORD}
  - do: Create a repository called ${repo}, with a README
  - do: Add the line "Blue mugs only." to the README, and commit it
  - http: GET /ada/${repo}/raw/branch/main/README.md
    contains: Blue mugs only.

  - goto: /ada/${repo}/labels
  - do: Use the default set of labels
  - do: Add a label called glaze, and pick dark green from the swatches
  - goto: /ada/${repo}/projects/new
  - do: Create a basic kanban board called Launch

  - goto: /ada/${repo}/issues/new
  - do: File the issue "Chipped handle" on the Launch board, labelled bug, with report.txt attached
  - do: Put the word "left" before "handle" in the title
  - do: Make the issue due on 2031-03-09, and react to it with a heart
  - http: GET /api/v1/repos/ada/${repo}/issues/1
    matches:
      title: Chipped left handle
      labels: [{name: bug}]
      assets: [{name: report.txt}]

  - goto: /ada/${repo}/projects
  - do: Open the board Launch, and drag the card "Chipped left handle" to In Progress
  - goto: /ada/${repo}/issues/1
  - expect: moved this to In Progress
