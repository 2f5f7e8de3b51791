# Reads Chrome's process group, waits for its input to close, then clears up.
trap '' HUP INT TERM
read -r group
read -r _
[ -z "$group" ] || kill -9 "-$group"
# A dying process may still write into the profile.
for _ in 1 2 3 4 5; do
  rm -rf -- "$1" && break
  sleep 0.1
done
