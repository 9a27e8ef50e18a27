# What holds data. The cluster changes none of these fields of a claim that exists.
mantus_mappings: 1
targets: [kubernetes]
settings:
  replacement:
    PersistentVolumeClaim: &claim
      role: volume
      fields:
        - metadata.name
        - metadata.namespace
        - stateful_set
        - spec.accessModes
        - spec.dataSource
        - spec.selector
        - spec.storageClassName
        - spec.volumeMode
        - spec.volumeName
      only_grows: [spec.resources.requests.storage]
    VolumeClaimTemplate: *claim
    PersistentVolume: { role: volume, fields: [] }
