# The fields that Heat cannot change in place, for `mantus build` and `mantus diff`.
# A new image keeps the server's id but wipes its disk, so it counts too.
mantus_mappings: 1
targets: [hot]
settings:
  replacement:
    OS::Nova::Server:
      role: server
      expected: [user_data, user_data_format, image]
      fields: [user_data, image, key_name, availability_zone, security_groups, scheduler_hints,
               block_device_mapping, block_device_mapping_v2, user_data_format, config_drive]
    OS::Heat::AutoScalingGroup: { role: server group, disposable: true, fields: [resource] }
    OS::Cinder::Volume:
      role: volume
      only_grows: [size]
      fields: [availability_zone, snapshot_id, image, source_volid, scheduler_hints]
    OS::Trove::Instance:
      role: database
      fields: [datastore_type, datastore_version, networks, availability_zone, restore_point]
    OS::Swift::Container:
      role: bucket
      fields: [name, X-Container-Read, X-Container-Write, X-Container-Meta, PurgeOnDelete]
    OS::Nova::KeyPair: { fields: [name, public_key, type, user] }
    OS::Nova::ServerGroup: { fields: [name, policies, rules] }
    OS::Neutron::Net: { fields: [tenant_id, availability_zone_hints] }
    OS::Neutron::Subnet: { fields: [network, cidr, ip_version, ipv6_ra_mode, ipv6_address_mode] }
    OS::Neutron::Port: { fields: [network, mac_address] }
    OS::Neutron::FloatingIP: { fields: [floating_network, floating_subnet, floating_ip_address] }
