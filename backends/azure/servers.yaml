mantus_mappings: 1
description: Servers, alone and in groups that scale.

settings:
  required_version: ">= 1.4"

parameters:
  image:
    description: An image of ${key.title} with cloud-init, as PUBLISHER:OFFER:SKU:VERSION.
  admin_ssh_public_key:
    description: An RSA or Ed25519 public key for servers that have no key pair. Azure needs one.

shared:
  together:
    type: azurerm_proximity_placement_group
    properties:
      name: ${cloud_name(id(key))}
      resource_group_name: ${group_name()}
      location: ${location()}
  apart:
    type: azurerm_availability_set
    properties:
      name: ${cloud_name(id(key))}
      resource_group_name: ${group_name()}
      location: ${location()}
      # Some regions have no more.
      platform_fault_domain_count: 2
  # A check holds one of Terraform's ten workers while it waits. So none starts before all that
  # a boot script may wait for is there.
  azure.started:
    type: terraform_data
  existing_server:
    type: data.azurerm_virtual_machine
    properties: ${lookup(existing(key))}

functions:
  # Up to four CPUs come with two interfaces, eight with four, and each CPU with two disks.
  cpus_for(nics, disks): "max(nics > 4 ? 16 : nics > 2 ? 8 : 0, disks > 4 ? ceil(disks / 2) : 0)"
  fitted(size, cpus): "cpus <= size.cpus ? size : size_for('sizes', cpus, size.memory)"
  size_of(server): fitted(machine(server), cpus_for(size(ports(server)), size(volumes_of(server)))).name
  urn_part(system, place): >-
    system.known ? split(system.urn, ':')[place] : fn('element', fn('split', ':', parameter('image', system)), place)
  image_reference(system):
    publisher: ${urn_part(system, 0)}
    offer: ${urn_part(system, 1)}
    sku: ${urn_part(system, 2)}
    version: ${urn_part(system, 3)}
  os_disk(server):
    caching: ReadWrite
    storage_account_type: StandardSSD_LRS
    # Left out, the disk is as large as the image needs.
    disk_size_gb: >-
      ${has(server.host.disk_size) && gib(server.host.disk_size) > gib(amount(coalesce(image(server).disk, '30 GiB')))
      ? gib(server.host.disk_size) : unset}
  ssh_keys(server):
    $each: [text, "server.authorizes<> ? server.authorizes<>.map(k, k.public_key) : [parameter('admin_ssh_public_key')]"]
    username: azureuser
    public_key: ${text}
  placed(server, affinity): >-
    coalesce(placement(server).affinity, '') == affinity ? shared(affinity, placement(server).policy) : unset
  identity_of(server):
    $if: needs_identity(server)
    type: UserAssigned
    identity_ids: ["${ref(server, 'identity')}"]
  boot_needs(server): >-
    [ways_out(server), refs(server, 'secret'), refs(server, 'uses'), refs(ports(server), 'firewall'),
    refs(server.source<>.protects[].of(mantus.nodes.ManagedSql), 'endpoint')]

rules:
  server_basics:
    for: tosca.nodes.Compute
    reads: [R.name, R.host.name]
    ignores:
      key_name: Azure takes the key itself, from a KeyPair or else as admin_ssh_public_key
    report:
      - when: text_size(boot_script(R)) > limit('user_data_bytes')
        error: >-
          the boot script of '${R}' has ${text_size(boot_script(R))} bytes, and Azure takes
          ${limit('user_data_bytes')}
        help: have a short script download the long ones
      - when: size(ports(R)) > 8 || size(volumes_of(R)) > 32
        error: "'${R}' has more than the 8 ports or 32 volumes that Azure's sizes take"
      - when: image(R).architecture != 'x86_64' && size_of(R) != machine(R).name
        error: "'${R}' needs more CPUs for its ports and volumes"
        help: a size has two ports up to four CPUs, four with eight, and two volumes for each CPU

  server:
    for: tosca.nodes.Compute
    when: "!is_group(R)"
    report:
      - when: has(placement(R).zone) && coalesce(placement(R).affinity, '') == 'apart'
        error: Azure cannot both keep '${R}' apart from others and put it in a zone
        help: servers in different zones are apart already, so use one or the other
    resources:
      main:
        type: azurerm_linux_virtual_machine
        properties:
          name: ${cloud_name(id(R))}
          resource_group_name: ${group_name()}
          location: ${location()}
          size: ${size_of(R)}
          zone: ${placement(R).zone}
          proximity_placement_group_id: ${placed(R, 'together')}
          availability_set_id: ${placed(R, 'apart')}
          network_interface_ids: ${refs(ports(R))}
          admin_username: azureuser
          tags: ${tags_of(R)}
          # Unlike user_data, a change here replaces the server, so the new script runs.
          custom_data: ${fn('base64encode', boot_script(R))}
          admin_ssh_key: ${ssh_keys(R)}
          os_disk: ${os_disk(R)}
          source_image_reference: ${image_reference(image(R))}
          identity: ${identity_of(R)}
        depends_on: ${boot_needs(R)}
        needed_by: azure.started
      # Fails the deployment if the script fails. One that restarts its server or never ends passes.
      # An image of the user's own may lack the agent.
      boot:
        when: has(boot_script(R)) && image(R).known
        type: azurerm_virtual_machine_extension
        properties:
          name: boot
          virtual_machine_id: ${ref(R)}
          publisher: Microsoft.Azure.Extensions
          type: CustomScript
          type_handler_version: "2.1"
          settings:
            $call:
              - jsonencode
              - commandToExecute: timeout 1h cloud-init status --wait >/dev/null; ! grep -s ^failed /var/lib/mantus/status >&2
          timeouts: { create: 90m }
        depends_on: ${shared('azure.started')}
    attributes:
      private_address: ${attr(ports(R)[0], 'private_ip_address')}
      public_address: ${public_address_of(R.binding<>.floatable<>[0])}

  existing_server:
    for: tosca.nodes.Compute
    existing: true
    resources:
      main:
        value: ${id_from(existing(R), 'Microsoft.Compute/virtualMachines')}
    attributes:
      private_address: ${attr(shared('existing_server', R), 'private_ip_address')}
      public_address: ${attr(shared('existing_server', R), 'public_ip_address')}

  server_group:
    for: tosca.nodes.Compute
    when: is_group(R)
    let:
      scale: scaling(R)
      directions:
        - { name: Increase, operator: GreaterThan, threshold: "${scale.target_cpu}" }
        # Low enough that the remaining servers stay under the target.
        - { name: Decrease, operator: LessThan, threshold: "${scale.target_cpu / 2}" }
    report:
      - when: coalesce(placement(R).affinity, '') == 'apart' && size(members(placement(R).policy)) > 1
        warning: Azure keeps the servers of '${R}' apart from each other, but not from other nodes
    resources:
      # Stands for the group's changing servers in security rules.
      members:
        type: azurerm_application_security_group
        properties:
          name: ${cloud_name(id(R))}
          resource_group_name: ${group_name()}
          location: ${location()}
        options: ${released_first()}
      main:
        type: azurerm_linux_virtual_machine_scale_set
        properties:
          name: ${cloud_name(id(R))}
          resource_group_name: ${group_name()}
          location: ${location()}
          sku: ${size_of(R)}
          instances: ${scale.desired}
          zones: ["${placement(R).zone}"]
          proximity_placement_group_id: ${placed(R, 'together')}
          # Spare servers would run the boot script too, only to be deleted.
          overprovision: false
          single_placement_group: false
          upgrade_mode: Manual
          computer_name_prefix: ${slug(id(R), 50)}
          admin_username: azureuser
          tags: ${tags_of(R)}
          custom_data: ${fn('base64encode', boot_script(R))}
          admin_ssh_key: ${ssh_keys(R)}
          os_disk: ${os_disk(R)}
          source_image_reference: ${image_reference(image(R))}
          identity: ${identity_of(R)}
          network_interface:
            - $each: [port, ports(R)]
              name: ${slug(id(port), 80)}
              primary: ${port == ports(R)[0]}
              network_security_group_id: ${ref(R, 'firewall')}
              ip_configuration:
                name: primary
                primary: true
                subnet_id: ${ref(port.link[])}
                application_security_group_ids: ["${ref(R, 'members')}"]
                load_balancer_backend_address_pool_ids: >-
                  ${port == ports(R)[0] && balancers_of(R) ? refs(balancers_of(R), 'pool') : unset}
        options:
          lifecycle:
            ignore_changes: ["${raw('instances')}"]
        depends_on: ["${boot_needs(R)}", "${refs(balancers_of(R))}"]
        needed_by: azure.started
      autoscaler:
        type: azurerm_monitor_autoscale_setting
        properties:
          name: ${cloud_name(id(R))}
          resource_group_name: ${group_name()}
          location: ${location()}
          target_resource_id: ${ref(R)}
          profile:
            name: cpu
            capacity:
              default: ${scale.desired}
              minimum: ${scale.min}
              maximum: ${scale.max}
            rule:
              - $each: [direction, directions]
                metric_trigger:
                  metric_name: Percentage CPU
                  metric_resource_id: ${ref(R)}
                  statistic: Average
                  time_grain: PT1M
                  time_aggregation: Average
                  time_window: PT5M
                  operator: ${direction.operator}
                  threshold: ${direction.threshold}
                scale_action:
                  direction: ${direction.name}
                  type: ChangeCount
                  value: ${scale.step}
                  cooldown: PT${max(1, ceil(scale.cooldown / 60))}M

  # Its key goes to each server.
  key_pair:
    for: mantus.nodes.KeyPair
    reads: [R.public_key, "R.authorizes[]"]
    report:
      - when: is_known(R.public_key) && !(R.public_key =~ '^ssh-(rsa|ed25519) ')
        at: R.public_key
        error: Azure takes only RSA and Ed25519 keys
