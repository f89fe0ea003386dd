# For stacks that `sixteen up` starts. Link or copy each one's run/targets.json into this folder.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: sixteen
    file_sd_configs:
      - files: [targets*.json]
        refresh_interval: 15s
