mantus_catalog: 1
provider: azure

# The first size that fits is chosen. B2ls shows two CPUs, but does not sustain them.
sizes:
  Standard_B2ls_v2: { cpus: 1, memory: 4 GiB }
  Standard_D2ls_v5: { cpus: 2, memory: 4 GiB }
  Standard_D2s_v5: { cpus: 2, memory: 8 GiB }
  Standard_E2s_v5: { cpus: 2, memory: 16 GiB }
  Standard_D4ls_v5: { cpus: 4, memory: 8 GiB }
  Standard_D4s_v5: { cpus: 4, memory: 16 GiB }
  Standard_E4s_v5: { cpus: 4, memory: 32 GiB }
  Standard_D8ls_v5: { cpus: 8, memory: 16 GiB }
  Standard_D8s_v5: { cpus: 8, memory: 32 GiB }
  Standard_E8s_v5: { cpus: 8, memory: 64 GiB }
  Standard_D16ls_v5: { cpus: 16, memory: 32 GiB }
  Standard_D16s_v5: { cpus: 16, memory: 64 GiB }
  Standard_E16s_v5: { cpus: 16, memory: 128 GiB }
  Standard_D32ls_v5: { cpus: 32, memory: 64 GiB }
  Standard_D32s_v5: { cpus: 32, memory: 128 GiB }
  Standard_E32s_v5: { cpus: 32, memory: 256 GiB }
  Standard_D64ls_v5: { cpus: 64, memory: 128 GiB }
  Standard_D64s_v5: { cpus: 64, memory: 256 GiB }
  Standard_E64s_v5: { cpus: 64, memory: 512 GiB }
  Standard_D2ps_v5: { cpus: 2, memory: 8 GiB, architecture: arm64 }
  Standard_D4ps_v5: { cpus: 4, memory: 16 GiB, architecture: arm64 }
  Standard_D8ps_v5: { cpus: 8, memory: 32 GiB, architecture: arm64 }
  Standard_D16ps_v5: { cpus: 16, memory: 64 GiB, architecture: arm64 }
  Standard_D32ps_v5: { cpus: 32, memory: 128 GiB, architecture: arm64 }

# PostgreSQL and MySQL both offer these.
databases:
  GP_Standard_D2ds_v4: { cpus: 2, memory: 8 GiB }
  MO_Standard_E2ds_v4: { cpus: 2, memory: 16 GiB }
  GP_Standard_D4ds_v4: { cpus: 4, memory: 16 GiB }
  MO_Standard_E4ds_v4: { cpus: 4, memory: 32 GiB }
  GP_Standard_D8ds_v4: { cpus: 8, memory: 32 GiB }
  MO_Standard_E8ds_v4: { cpus: 8, memory: 64 GiB }
  GP_Standard_D16ds_v4: { cpus: 16, memory: 64 GiB }
  MO_Standard_E16ds_v4: { cpus: 16, memory: 128 GiB }
  GP_Standard_D32ds_v4: { cpus: 32, memory: 128 GiB }
  MO_Standard_E32ds_v4: { cpus: 32, memory: 256 GiB }
  GP_Standard_D64ds_v4: { cpus: 64, memory: 256 GiB }
  MO_Standard_E64ds_v4: { cpus: 64, memory: 432 GiB }

# `disk` is the smallest boot disk that holds the image, where that is over 30 GiB.
images:
  - { distribution: ubuntu, version: "24.04", urn: "Canonical:ubuntu-24_04-lts:server:latest", default: true }
  - { distribution: ubuntu, version: "26.04", urn: "Canonical:ubuntu-26_04-lts:server:latest" }
  - { distribution: ubuntu, version: "22.04", urn: "Canonical:ubuntu-22_04-lts:server:latest" }
  - { distribution: debian, version: "13", urn: "Debian:debian-13:13-gen2:latest" }
  - { distribution: debian, version: "12", urn: "Debian:debian-12:12-gen2:latest" }
  - { distribution: almalinux, version: "9", urn: "almalinux:almalinux-x86_64:9-gen2:latest" }
  - { distribution: rhel, version: "9", urn: "RedHat:RHEL:9-lvm-gen2:latest", disk: 64 GiB }
  - distribution: ubuntu
    version: "24.04"
    architecture: arm64
    urn: Canonical:ubuntu-24_04-lts:server-arm64:latest
    default: true
  - { distribution: debian, version: "12", architecture: arm64, urn: "Debian:debian-12:12-arm64:latest" }
