apiVersion: v2
name: sexton
description: Sexton's worlds, each with its own volume and replica, under one staff console
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
