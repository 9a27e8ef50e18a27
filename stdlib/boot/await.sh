# shellcheck shell=bash
# await HOST PORT NODE: until that server lists the node as set up.
await() {
  step "waiting for $3 on $1 port $2"
  retry timeout 5 bash -c "grep -qxFe \"\$2\" </dev/tcp/\$0/\$1" "$@" 2>/dev/null
}
