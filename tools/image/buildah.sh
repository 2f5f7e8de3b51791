# test.sh's engine where there is no Docker, and perhaps no registry. Unless BASE_IMAGE and GO_IMAGE
# name images, they are made from Debian's packages and this machine's Go.
if ((EUID != 0)) || ! hash buildah debootstrap ip jq pgrep; then
	fail "this needs a Docker engine, or else root with buildah, debootstrap, iproute2, jq and procps"
fi

export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
buildah() { command buildah --root "$scratch/images" --runroot "$scratch/run" "$@"; }

# make_base makes the like of debian:bookworm-slim.
make_base() {
	local root=$scratch/base container
	debootstrap --variant=minbase bookworm "$root" >"$scratch/debootstrap.log" || fail "$(tail "$scratch/debootstrap.log")"
	echo "deb http://deb.debian.org/debian-security bookworm-security main" >>"$root/etc/apt/sources.list"
	rm -rf "$root"/var/{cache/apt,lib/apt/lists}/* "$root"/usr/share/{info,locale,man}/*
	find "$root/usr/share/doc" -type f ! -name copyright -delete
	container=$(buildah from scratch)
	buildah add --quiet "$container" "$root" /
	buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
	buildah commit --quiet --rm "$container" base
}

# make_go lends the build this machine's Go and its caches, as folders under /mnt.
make_go() {
	local container
	go mod download
	container=$(buildah from "$1")
	buildah config --env PATH=/mnt/go/bin:/usr/bin:/bin --env GOMODCACHE=/mnt/modules --env GOCACHE=/mnt/cache "$container"
	buildah commit --quiet --rm "$container" go
	lent=(--volume "$(go env GOROOT):/mnt/go:ro" --volume "$(go env GOMODCACHE):/mnt/modules:ro" --volume "$(go env GOCACHE):/mnt/cache")
}

build() {
	local base=${BASE_IMAGE:-localhost/base} lent=()
	[[ ${BASE_IMAGE-} ]] || make_base >/dev/null
	[[ ${GO_IMAGE-} ]] || make_go "$base" >/dev/null
	local args=("${lent[@]}" --build-arg "VERSION=${VERSION-}" --build-arg "BASE_IMAGE=$base" --build-arg "GO_IMAGE=${GO_IMAGE:-localhost/go}")
	buildah bud "${args[@]}" --tag pillion .
	buildah bud "${args[@]}" --tag shop --target shop .
	root=$(buildah mount "$(buildah from localhost/pillion)")
	shop=$(buildah mount "$(buildah from localhost/shop)")
	mapfile -t variables < <(setting 'Env[]')
	mapfile -t entrypoint < <(setting 'Entrypoint[]')
}

setting() { buildah inspect --type image localhost/pillion | jq -r ".Docker.config.$1"; }

image_megabytes() { du -sx --block-size=MB "$root" | cut -d M -f 1; }

# The shop has a network of its own, with only loopback, which each container joins.
start_shop() {
	unshare --net sh -c 'ip link set lo up && exec "$0" -addr :3000' "$shop/shop" &
	shop_pid=$!
	until [[ $(readlink "/proc/$shop_pid/exe") == "$shop/shop" ]]; do kill -0 "$shop_pid" && sleep 0.1; done
	printf '127.0.0.1 localhost\n127.0.0.2 app\n' >"$root/etc/hosts"
}

# contain runs a command in the image, in place of the shell that calls it.
contain() {
	exec nsenter "--net=/proc/$shop_pid/ns/net" unshare --mount --pid --fork --kill-child \
		tools/image/enter.sh "$root" "$suite" "$user" "${variables[@]}" "SHOP_PASSWORD=$SHOP_PASSWORD" "$@"
}

pillion() { (contain "${entrypoint[@]}" "$@"); }

start_server() {
	contain "${entrypoint[@]}" "$(setting 'Cmd[]')" &
	server_pid=$!
}

healthy() (
	mapfile -t check < <(setting 'Healthcheck.Test[1:][]')
	contain "${check[@]}"
)

stop_server() {
	kill -TERM "$(pgrep --parent "$server_pid")" # the container's process 1
	local pid=$server_pid
	server_pid=
	wait "$pid"
}

clean_up() {
	[[ -z ${server_pid-} ]] || kill -KILL "$server_pid" || true
	[[ -z ${shop_pid-} ]] || kill "$shop_pid" || true
	wait 2>/dev/null
	buildah rm --all >/dev/null # which unmounts them
}
