# For docker-compose.yml. Its DNS has a record for each replica of a service.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: sixteen
    dns_sd_configs:
      - names: [gateway]
        type: A
        port: 1616
      - names: [ingest, ingest-long, trainer, generator, generator-long, evaluator, evaluator-long, scheduler]
        type: A
        port: 9616
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
