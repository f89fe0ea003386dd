apiVersion: 1
providers:
  - name: sixteen
    folder: Sixteen
    type: file
    options: {path: /etc/grafana/dashboards}
