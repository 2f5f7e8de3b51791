version: 1

# Where the app is. --url or PILLION_URL beats this, as for a preview.
url: APP_URL

# The app's other origins, so that writes to them are checked too.
# origins:
#   api: ${API_URL:-http://localhost:4000}

test:
  paths: [tests]
