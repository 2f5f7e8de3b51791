#!/usr/bin/env bash
# Builds the image and tries it as a strict host would run it: a read-only root, a user that the
# image does not know, 64 MB of /dev/shm, and the shop next door under the name app.
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly max_megabytes=490 user=54321:54321 suite=$PWD/examples/shop
export SHOP_PASSWORD=image-test-$RANDOM$RANDOM
scratch=$(mktemp -d)
chmod 755 "$scratch"

step() { printf '\n== %s\n' "$1"; }
fail() { echo "FAILED: $1" >&2 && exit 1; }

# An engine defines build, image_megabytes, start_shop, pillion, start_server, healthy, stop_server and clean_up.
# shellcheck source=/dev/null
if docker info >/dev/null 2>&1; then . tools/image/docker.sh; else . tools/image/buildah.sh; fi
trap 'clean_up; rm -rf "$scratch"' EXIT

step "Build"
build
size=$(image_megabytes)
echo "The image is $size MB unpacked."
((size <= max_megabytes)) || fail "that is more than $max_megabytes MB"
start_shop

step "Chrome, fonts and the app"
pillion doctor --url http://app:3000 2>&1 | tee "$scratch/doctor"
grep -q 'scripts tried are drawn' "$scratch/doctor" || fail "a font is missing"

step "The example suite"
pillion test --mode replay --url http://app:3000

step "The server becomes healthy, and stops on SIGTERM"
start_server
for ((tries = 60; tries > 0; tries--)); do
	if healthy >/dev/null 2>&1; then break; fi
	sleep 1
done
((tries > 0)) || fail "the health check never passed"
stop_server || fail "the server exited with $?"

step "Passed"
