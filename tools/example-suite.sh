#!/bin/sh
# Replays the example suite against a fresh shop. Arguments go to pillion test.
set -eu
cd "$(dirname "$0")/.."
unset OPENAI_API_KEY AZURE_OPENAI_API_KEY ANTHROPIC_API_KEY
export SHOP_PASSWORD=fired-at-1200
address=${SHOP_ADDR:-127.0.0.1:7118}

bin/shop -addr "$address" &
trap 'kill $!' EXIT
bin/pillion test examples/shop --mode replay --url "$address" "$@"
