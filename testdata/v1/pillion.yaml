version: 1
url: ${APP_URL:-http://app:3000}
origins: {api: "http://api:4000"}
secrets:
  - PASSWORD
  - {name: CARD, origins: [https://pay.example.test]}
out: out
approvals: deny

model: my-deployment
vendor: azure
computer_tool: computer
bash_tool: bash_20250124
editor_tool: text_editor_20250728
betas: [extra]
instructions: Be brief.
reasoning_effort: low
temperature: 0.5
max_output_tokens: 4000
parallel_tool_calls: false
truncation: auto
compact_at: 100000
stateless: true
stream: false
max_turns: 50
max_tool_calls: 200
max_tokens: 1000000
max_cost: 2.5
max_repeats: 4
timeout: 10m
approval_timeout: 1m
prices:
  my-deployment: {input: 2.5, cached_input: 0.25, cache_write: 3, output: 15}
policy: {choice: required, tool: seed, allow: [computer, seed]}
simulate: true
tools:
  reset: make reset
  seed:
    description: Seeds.
    run: ./seed.sh
    schema: {properties: {count: {type: integer}}}
    needs_approval: true
    dir: .
    env: {STAGE: test}
    timeout: 30s
  note: {run: cat, free_text: true}
mcp:
  mail: {url: "http://mail:8025/mcp", headers: {X-Team: a}, tools: [read], needs_approval: "*", hosted: true}
  local: {command: [server], args: [--stdio], native: true, allow: [ls]}
workspace: .
shell: {enabled: true, allow: [ls], timeout: 1m}
apply_patch: true
editor: true

chrome: chromium
cdp_url: http://chrome:9222
max_tab_memory: 512MB
max_chrome_memory: 2GB
display: 1024x768
scale: 2
locale: de-DE
time_zone: Europe/Berlin
color_scheme: dark
user_agent: Sample
permissions: [notifications]
headers: {app: {X-Preview: "yes"}}
http_credentials: {api: "ada:sesame"}
storage_state: in.json
save_storage_state: out.json
ca_files: [ca.pem]
ignore_cert_errors: true
hosts: {app: 127.0.0.1}
keep_plain_http: true
allow_hosts: ["*.example.test"]
files: uploads
app_wait: 1m

addr: 0.0.0.0:7117
public_urls: [https://ci.example.test/pillion/]
max_sessions: 5
idle_timeout: 5m
max_life: 1h
keep_for: 7d
keep_size: 1GB
drain: 5s

test:
  paths: [tests]
  tags: [smoke]
  skip_tags: [slow]
  mode: replay
  verify: true
  allow_healed: true
  skip_unchecked: true
  workers: 2
  retries: 1
  fail_fast: true
  timeout: 5m
  step_timeout: 5s
  max_cost: 1
  wait_for: [/healthz]
  junit: junit.xml
