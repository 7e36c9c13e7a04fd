apiVersion: v2
name: muster
description: The agent server that a team hosts for itself
type: application
version: 0.1.0
appVersion: 0.1.0
# The first with `hostUsers` and `procMount` switched on. An older one drops both fields without a word.
kubeVersion: ">=1.33.0-0"
