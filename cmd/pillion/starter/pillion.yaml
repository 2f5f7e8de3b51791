version: 1

# Where the app is. --url or PILLION_URL beats this, as for a preview.
url: APP_URL

# The command that starts the app. It is not run if the app is up already.
# app:
#   start: npm run dev

# The app's other origins, so that writes to them are checked too.
# origins:
#   api: ${API_URL:-http://localhost:4000}

# Variables for the tests' secrets, from a file that git ignores.
# env_file: .env

test:
  paths: [.]
