# test.sh's engine where Docker runs.
name=pillion-image-test-$$
strict=(--network "$name" --read-only --user "$user" --shm-size 64m --cap-drop ALL --env SHOP_PASSWORD)

build() {
	local args=(--build-arg VERSION --build-arg GO_IMAGE --build-arg BASE_IMAGE)
	docker build "${args[@]}" --tag "$name" .
	docker build "${args[@]}" --tag "$name-shop" --target shop .
}

image_megabytes() { docker run --rm --user 0 --entrypoint du "$name" -sx --block-size=MB / | cut -d M -f 1; }

start_shop() {
	docker network create --internal "$name" >/dev/null
	docker run --detach --name "$name-shop" --network-alias app "${strict[@]}" "$name-shop" >/dev/null
}

pillion() { docker run --rm "${strict[@]}" --volume "$suite:/tests:ro" "$name" "$@"; }

start_server() { docker run --detach --name "$name" "${strict[@]}" "$name" >/dev/null; }

healthy() { [[ $(docker inspect --format '{{.State.Health.Status}}' "$name") == healthy ]]; }

stop_server() {
	docker stop "$name" >/dev/null
	return "$(docker wait "$name")"
}

clean_up() {
	{
		docker rm --force --volumes "$name" "$name-shop" || true
		docker network rm "$name" || true
		docker rmi "$name" "$name-shop" || true
	} >/dev/null 2>&1
}
