mantus_mappings: 1
description: >-
  A managed database is reached through a private endpoint in a small subnet of its own. Only a
  subnet's security group filters an endpoint, and a delegated subnet cannot admit a server group.

shared:
  azure.dns:
    type: azurerm_private_dns_zone
    properties:
      name: privatelink.${key}.database.azure.com
      resource_group_name: ${group_name()}
  azure.dns_link:
    type: azurerm_private_dns_zone_virtual_network_link
    properties:
      name: ${parameter('name_prefix')}
      resource_group_name: ${group_name()}
      private_dns_zone_name: ${attr(shared('azure.dns', key), 'name')}
      virtual_network_id: ${shared('azure.network')}

functions:
  own_databases(): nodes(mantus.nodes.ManagedSql).filter(d, !is_existing(d))
  database_range(database): cidr_subnet('10.254.0.0/16', 13, slots([id(database)], 8192)[id(database)])
  own_ranges(): >-
    own_networks().map(n, [name(n), cidr_of(n)]) + own_databases().map(d, [name(d), database_range(d)])
  service_of(database): "database.engine == 'mysql' ? 'mysql' : 'postgres'"
  database_name(database): >-
    concat(parameter('name_prefix'), '-', slug(id(database), 37), '-', world_hash(database))
  database_fields(database):
    resource_group_name: ${group_name()}
    location: ${location()}
    zone: ${placement(database).zone}
    sku_name: ${size_for('databases', database.num_cpus, database.mem_size).name}
    administrator_login: ${database.user}
    administrator_password: ${database.password}
    tags: ${tags_of(database)}
  # Azure picks a zone when none is given.
  any_zone():
    lifecycle:
      ignore_changes: ["${raw('zone')}"]

rules:
  postgresql:
    for: mantus.nodes.ManagedSql
    when: R.engine == 'postgresql'
    let:
      disks: [32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4193280, 8388608, 16777216]
    resources:
      main:
        type: azurerm_postgresql_flexible_server
        properties:
          name: ${database_name(R)}
          version: "17"
          storage_mb: ${disks.filter(d, d >= mib(R.size))[0]}
          public_network_access_enabled: false
          $merge: database_fields(R)
        options: ${any_zone()}
      database:
        type: azurerm_postgresql_flexible_server_database
        properties:
          name: ${R.name}
          server_id: ${ref(R)}

  mysql:
    for: mantus.nodes.ManagedSql
    when: R.engine == 'mysql'
    resources:
      main:
        type: azurerm_mysql_flexible_server
        properties:
          name: ${database_name(R)}
          version: "8.4"
          public_network_access: Disabled
          storage:
            size_gb: ${max(20, gib(R.size))}
            # A disk that grew by itself would no longer match, and shrinking replaces the server.
            auto_grow_enabled: false
          $merge: database_fields(R)
        options: ${any_zone()}
      database:
        type: azurerm_mysql_flexible_database
        properties:
          name: ${R.name}
          resource_group_name: ${group_name()}
          server_name: ${attr(R, 'name')}
          charset: utf8mb4
          collation: utf8mb4_0900_ai_ci

  managed_sql:
    for: mantus.nodes.ManagedSql
    report:
      - when: is_existing(R.network[])
        error: database '${R}' needs a subnet of its own, and '${R.network[]}' is in a virtual network that exists already
        help: "give the SqlDatabase 'managed: false', which runs it on a server in that network"
      - when: has(clashes()[name(R)])
        error: database '${R}' needs the range ${database_range(R)}, which '${clashes()[name(R)]}' uses
        help: keep networks out of 10.254.0.0/16; a database's range within that follows from its name
      - when: is_known(R.user) && R.user =~ '^(azure_superuser|azure_pg_admin|admin|administrator|root|guest|public|pg_.*)$'
        at: R.user
        error: Azure keeps the database user name '${R.user}' for itself
      - when: gib(R.size) > 16384
        at: R.size
        error: database '${R}' is larger than the 16 TiB that Mantus offers on Azure
    resources:
      subnet:
        type: azurerm_subnet
        properties:
          name: ${cloud_name(id(R) + '.subnet')}
          resource_group_name: ${group_name()}
          virtual_network_name: ${attr(shared('azure.network'), 'name')}
          address_prefixes: ["${database_range(R)}"]
          default_outbound_access_enabled: false
          private_endpoint_network_policies: NetworkSecurityGroupEnabled
      guard:
        type: azurerm_subnet_network_security_group_association
        properties:
          subnet_id: ${ref(R, 'subnet')}
          network_security_group_id: ${ref(R, 'firewall')}
      endpoint:
        type: azurerm_private_endpoint
        properties:
          name: ${cloud_name(id(R))}
          resource_group_name: ${group_name()}
          location: ${location()}
          subnet_id: ${ref(R, 'subnet')}
          tags: ${tags_of(R)}
          private_service_connection:
            name: database
            private_connection_resource_id: ${ref(R)}
            subresource_names: ["${R.engine}Server"]
            is_manual_connection: false
          private_dns_zone_group:
            name: database
            private_dns_zone_ids: ["${shared('azure.dns', service_of(R))}"]
        depends_on: ["${ref(R, 'guard')}", "${ref(R, 'database')}", "${shared('azure.dns_link', service_of(R))}"]
    attributes:
      address: ${attr(R, 'fqdn')}
      sql.ip_address: ${attr(R, 'fqdn')}

  existing_managed_sql:
    for: mantus.nodes.ManagedSql
    existing: true
    let:
      host: concat(fn('basename', existing(R)), '.', service_of(R), '.database.azure.com')
    attributes:
      address: ${host}
      sql.ip_address: ${host}
