# shellcheck shell=bash
# announce PORT: systemd answers each connection with the nodes that are set up, and reads nothing.
# It goes on after a restart, for a dependent that is replaced later.
announce() {
  install -m 644 /dev/null /var/lib/mantus/ready
  [ -d /run/systemd/system ] || return 0
  step "opening port $1"
  printf '%s\n' '[Socket]' "ListenStream=$1" Accept=yes TriggerLimitBurst=0 '[Install]' WantedBy=sockets.target \
    >/etc/systemd/system/mantus-ready.socket
  printf '%s\n' '[Service]' 'ExecStart=-/bin/cat /var/lib/mantus/ready' StandardOutput=socket DynamicUser=yes \
    >/etc/systemd/system/mantus-ready@.service
  systemctl enable --now mantus-ready.socket
}
# ready NODE
ready() {
  printf '%s\n' "$1" >>/var/lib/mantus/ready
}
