apiVersion: v2
name: perftrends
description: Trends, incidents and alerts from performance results, for a cluster that has kube-prometheus-stack
version: 2.0.0
