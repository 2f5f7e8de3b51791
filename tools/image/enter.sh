#!/bin/sh
# Usage, in new mount and process namespaces: enter.sh ROOT TESTS UID:GID NAME=VALUE... COMMAND...
# Unlike a chroot, this leaves Chrome the user namespaces that its sandbox needs.
set -eu
root=$1 tests=$2 user=$3
shift 3

mount --bind "$root" "$root"
cd "$root"
mount --bind -o ro "$tests" tests
mount -t proc proc proc
for volume in tmp out dev; do mount -t tmpfs tmpfs "$volume"; done
for device in null zero random urandom; do
	touch "dev/$device"
	mount --bind "/dev/$device" "dev/$device"
done
mkdir dev/shm
mount -t tmpfs -o size=64m tmpfs dev/shm
mount -o remount,bind,ro .

pivot_root . mnt
umount -l /mnt
cd /tests
exec setpriv --reuid "${user%:*}" --regid "${user#*:}" --clear-groups --no-new-privs env -i "$@"
