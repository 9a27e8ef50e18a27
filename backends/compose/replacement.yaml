# What holds data.
mantus_mappings: 1
targets: [compose]
settings:
  replacement:
    volume: { role: volume, fields: [name, driver, driver_opts] }
