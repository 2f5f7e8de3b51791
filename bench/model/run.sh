#!/usr/bin/env bash
# Has a real model do five short steps on the shop and five on Gitea, and replays without it those that it recorded.
#   MODEL=qwen3-vl:8b OPENAI_BASE_URL=http://localhost:11434/v1 bench/model/run.sh [flags for pillion test]
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${MODEL:?name the model, as the server knows it}" "${OPENAI_BASE_URL:?give the address of a Chat Completions server}"

# The recordings are written beside the tests, so those are copied.
bench_out=${OUT:-$(mktemp -d)}
mkdir -p "$bench_out/bench" "$bench_out/examples/shop"
cp -r bench/model "$bench_out/bench/"
cp examples/shop/sign-in.steps.yaml "$bench_out/examples/shop/"

# A step that the model cannot do is a finding, and no fault of this script's.
record_and_replay() {
  local app=$1 tests=$bench_out/bench/model/$1
  shift
  echo "== $app: recording with $MODEL"
  bin/pillion test "$tests" --mode record --vendor chat --model "$MODEL" --max-turns 4 --workers 1 --out "$bench_out/$app-record" "$@" || true
  for recording in "$tests"/*.recording.json; do
    [ -e "$recording" ] || continue
    echo "== $app: replaying $(basename "$recording")"
    bin/pillion test "${recording%.recording.json}.test.yaml" --mode replay --out "$bench_out/$app-replay" || true
  done
}
export -f record_and_replay
export bench_out MODEL SHOP_PASSWORD=sesame-$RANDOM$RANDOM

address=127.0.0.1:${SHOP_PORT:-28302}
bin/shop -addr "$address" 2>/dev/null &
shop=$!
trap 'kill $shop' EXIT
PILLION_URL=http://$address record_and_replay shop "$@"
examples/gitea/with-gitea bash -c 'record_and_replay gitea "$@"' bash "$@"
echo "The reports are under $bench_out"
