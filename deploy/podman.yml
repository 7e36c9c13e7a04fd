# What docker-compose.yml needs under podman. See docs/guides/compose.md#podman.
services:
  tool-runner:
    # Podman's API ignores `systempaths=unconfined`, and Docker refuses its word for that. SELinux would refuse bubblewrap's mounts.
    security_opt: [unmask=ALL, label=disable]
