#!/bin/sh
# Usage: dist.sh VERSION OS/ARCH...
set -eu
cd "$(dirname "$0")/.."
version=$1
shift

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist "$stage/completions"

build() {
	CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/pillion-dev/pillion.version=$version" -o "$1" ./cmd/pillion
}

build "$stage/pillion"
"$stage/pillion" completion bash >"$stage/completions/pillion.bash"
"$stage/pillion" completion zsh >"$stage/completions/_pillion"
"$stage/pillion" completion fish >"$stage/completions/pillion.fish"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=pillion_${version#v}_${os}_$arch
	mkdir "$stage/$name"
	(export GOOS="$os" GOARCH="$arch" && build "$stage/$name/pillion")
	cp -R LICENSE README.md docs "$stage/completions" "$stage/$name"
	tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
	echo "dist/$name.tar.gz"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum -- *.tar.gz; else shasum -a 256 -- *.tar.gz; fi >SHA256SUMS
