#!/bin/sh
# Installs what the tests of containers need where there is no Docker engine. For root, on Debian or Ubuntu.
set -e
apt-get update -qq || true
DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
  aardvark-dns buildah catatonit crun iproute2 iptables mmdebstrap netavark podman
