mantus_mappings: 1
description: >-
  The kinds of OCCI Infrastructure 1.2. A resource's type is its kind's term. Its fields are `mixins`,
  `summary`, a link's `source` and `target`, and its attributes.

settings:
  shows_outputs: true

parameters:
  image:
    description: The identifier of the provider's mixin for ${key.title}.

shared:
  # Shared resources come last, so this sees what every rule has left.
  extensions:
    always: true
    value: ${carry_the_rest()}

functions:
  # OCCI has no floating IP. OpenStack's interface gives one for a link to this network.
  public_network(): "'/network/PUBLIC'"
  size_mixin(size): provider_mixin(size.mixin, 'resource_tpl', size.name)
  image_mixin(system): "system.known ? provider_mixin(system.mixin, 'os_tpl', system.title) : parameter('image', system)"
  covers(wide, narrow): >-
    wide.protocol == narrow.protocol && wide.port <= narrow.port
    && coalesce(narrow.last_port, narrow.port) <= coalesce(wide.last_port, wide.port)
  # A storage link has to name a device. The letter follows from the volume's name alone.
  device_of(attachment): >-
    has(attachment.device) ? attachment.device : device_at(slots([id(attachment.target)], 21)[id(attachment.target)])
  device_at(slot): "'/dev/vd' + substring('fghijklmnopqrstuvwxyz', slot, slot + 1)"

rules:
  server:
    for: tosca.nodes.Compute
    let:
      size: machine(R)
    ignores:
      host.cpu_frequency: a provider's sizes do not promise a clock rate
    reads: [ports(R)]
    report:
      - when: size(R.authorizes<>) > 1
        error: OCCI gives a server one public key, and '${R}' has several
    resources:
      main:
        type: compute
        properties:
          mixins:
            - ${image_mixin(image(R))}
            - ${size_mixin(size)}
            - $if: R.authorizes<>
              $value: http://schemas.ogf.org/occi/infrastructure/credentials#ssh_key
          occi.compute.hostname: ${slug(coalesce(R.name, R.host.name, id(R)), 63)}
          occi.credentials.ssh.publickey: ${R.authorizes<>.public_key}
    attributes:
      private_address: ${attribute(ports(R)[0], 'ip_address')}
      public_address: ${R.binding<>.floatable<>[0].address}

  key_pair:
    for: mantus.nodes.KeyPair
    reads: [R.public_key]

  network:
    for: tosca.nodes.network.Network
    report:
      - when: has(R.segmentation_id) && coalesce(R.network_type, 'vlan') != 'vlan'
        at: R.network_type
        error: OCCI can number only a VLAN
    resources:
      main:
        type: network
        properties:
          mixins: ["http://schemas.ogf.org/occi/infrastructure/network#ipnetwork"]
          occi.network.label: ${R.network_name}
          occi.network.vlan: "${has(R.segmentation_id) ? int(R.segmentation_id) : unset}"
          occi.network.address: ${cidr_of(R)}
          occi.network.gateway: ${R.gateway_ip}
          occi.network.allocation: "${R.dhcp_enabled ? 'dynamic' : 'static'}"
    reads: [R.ip_version]

  port:
    for: tosca.nodes.network.Port
    resources:
      main:
        type: networkinterface
        properties:
          source: ${ref(R.binding[])}
          target: ${ref(R.link[])}
          # The mixin needs an address, so a port that leaves it to the network goes without.
          mixins:
            - $if: has(R.ip_address)
              $value: http://schemas.ogf.org/occi/infrastructure/networkinterface#ipnetworkinterface
          occi.networkinterface.address: ${R.ip_address}
          occi.networkinterface.allocation: "${has(R.ip_address) ? 'static' : unset}"
        # Interfaces are numbered as they are added.
        depends_on: "${R.order > 0 ? refs(R.binding[].binding<>.filter(port, port.order < R.order)) : unset}"
    attributes:
      ip_address: ${coalesce(R.ip_address, attr(R, 'occi.networkinterface.address'))}

  floating_ip:
    for: mantus.nodes.FloatingIP
    ignores:
      net_name: an OCCI provider has one network of public addresses
    report:
      - when: "!R.floatable[].binding[].protects<>.exists(rule, !rule.source[])"
        warning: OCCI has no firewall rules, so the provider decides who reaches the public address of '${R.floatable[].binding[]}'
        help: the template lets nothing in there, so close it at the provider
    resources:
      main:
        type: networkinterface
        properties:
          source: ${ref(R.floatable[].binding[])}
          target: ${public_network()}
    attributes:
      address: ${attr(R, 'occi.networkinterface.address')}

  volume:
    for: tosca.nodes.Storage.BlockStorage
    report:
      - when: "!has(R.size)"
        error: OCCI needs the size of volume '${R}'
    resources:
      main:
        type: storage
        properties:
          title: ${R.name}
          occi.storage.size: ${gib(R.size)}
    attributes:
      volume_id: ${attr(R, 'occi.core.id')}

  attachment:
    for: tosca.relationships.AttachesTo
    when: R.source is tosca.nodes.Compute && R.target is tosca.nodes.Storage.BlockStorage
    let:
      device: device_of(R)
    report:
      - when: >-
          !has(R.device) && size(R.source.attachment[]) > 1
          && edges_from(R.source, 'attachment').exists(other, other.target != R.target && device_of(other) == device)
        error: volume '${R.target}' would get ${device}, which another volume of '${R.source}' has too
        help: give the newer of the two a 'device' of its own
    resources:
      main:
        type: storagelink
        properties:
          source: ${ref(R.source)}
          target: ${ref(R.target)}
          occi.storagelink.deviceid: ${device}
          occi.storagelink.mountpoint: ${R.location}

  existing_server:
    for: tosca.nodes.Compute
    existing: true
    resources:
      main: { value: "/compute/${existing(R)}" }

  existing_volume:
    for: tosca.nodes.Storage.BlockStorage
    existing: true
    resources:
      main: { value: "/storage/${existing(R)}" }

  existing_network:
    for: tosca.nodes.network.Network
    existing: true
    report:
      - when: "!has(existing(R))"
        error: OCCI finds a network by its id, and '${R}' has only a name
        help: give it a network_id, or a cidr to have it made
    resources:
      main: { value: "/network/${coalesce(existing(R), '')}" }

  router:
    for: mantus.nodes.Router
    reads: [R.external_network_name]
    report:
      - when: "!is_implied(R)"
        warning: OCCI has no routers, so '${R}' is left out
        help: the provider decides which networks reach out

  router_interface:
    for: mantus.nodes.RouterInterface

  firewall_rule:
    for: mantus.nodes.FirewallRule
    reads: [R.cidr, R.protocol, R.port, R.last_port]
    let:
      # The requests keep the order for which boot scripts need a port.
      is_needed: is_implied(R) && !opens_ready_port(R)
      # What was meant for one server would be open to the internet, unless the provider filters it.
      exposes: >-
        R.source[] && R.protects[].binding<>.floatable<>
        && !R.protects[].protects<>.exists(other, is_implied(other) && !other.source[] && covers(other, R))
    report:
      - when: is_needed && exposes
        error: OCCI has no firewall rules, so it cannot keep the internet from port ${R.port} of '${R.protects[]}', which is for '${R.source[]}' alone
        help: move the service to a server with no public address, or map mantus.nodes.FirewallRule in a rule named firewall_rule
      - when: is_needed && !exposes
        warning: OCCI has no firewall rules, so the provider decides who reaches port ${R.port} of '${R.protects[]}'
        help: let this traffic in at the provider, and no other
      - when: "!is_implied(R)"
        error: OCCI has no firewall rules, so it cannot carry '${R}'
        help: map mantus.nodes.FirewallRule to your provider's own kind in a rule named firewall_rule
