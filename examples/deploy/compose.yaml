# The shop, Pillion beside it, and the example suite. For your own app, change the three marked places.
#
#   docker compose run --rm suite      runs the tests; its exit code is the result
#   docker compose up pillion          serves the API and the dashboard, and prints the link
#   docker compose cp pillion:/out .   then copies out the reports and traces of both
name: pillion-example

x-pillion: &pillion
  build: ../.. # change: your clone of Pillion
  read_only: true
  cap_drop: [ALL]
  depends_on: [app]
  environment:
    PILLION_URL: http://app:3000
    PILLION_APP_WAIT: 60s
    PILLION_SECRET: SHOP_PASSWORD
    SHOP_PASSWORD: &password ${SHOP_PASSWORD:-example-password}
    # Passed on if they are set. A replay needs none of them.
    PILLION_TOKEN:
    OPENAI_API_KEY:
    ANTHROPIC_API_KEY:

services:
  app:
    build: {context: ../.., target: shop} # change: your app
    environment:
      SHOP_PASSWORD: *password

  pillion:
    <<: *pillion
    ports: ["127.0.0.1:7117:7117"]
    volumes: ["out:/out"]
    stop_grace_period: 30s # longer than --drain
    restart: unless-stopped

  suite:
    <<: *pillion
    profiles: [test]
    command: [test, --mode, replay, --junit, /out/junit.xml]
    volumes: ["../shop:/tests:ro", "out:/out"] # change: the folder with your pillion.yaml or tests
    healthcheck: {disable: true}

volumes:
  out:
