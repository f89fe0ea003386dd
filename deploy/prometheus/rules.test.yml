# promtool test rules rules.test.yml. Each alert has a case that fires, beside a near miss that must not.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: novelty
    interval: 1m
    input_series:
      # Steady at 0.8; from 0.9 to 0.8 after five hours; always 0.6; 0.6, but too few verses to tell.
      - {series: 'sixteen_novelty_count{artist="steady",engine="lstm"}', values: 0+1x400}
      - {series: 'sixteen_novelty_sum{artist="steady",engine="lstm"}', values: 0+0.8x400}
      - {series: 'sixteen_novelty_count{artist="falls",engine="lstm"}', values: 0+1x400}
      - {series: 'sixteen_novelty_sum{artist="falls",engine="lstm"}', values: 0+0.9x300 270.8+0.8x99}
      - {series: 'sixteen_novelty_count{artist="low",engine="lstm"}', values: 0+1x400}
      - {series: 'sixteen_novelty_sum{artist="low",engine="lstm"}', values: 0+0.6x400}
      - {series: 'sixteen_novelty_count{artist="rare",engine="lstm"}', values: 0+0.1x400}
      - {series: 'sixteen_novelty_sum{artist="rare",engine="lstm"}', values: 0+0.06x400}
      - {series: 'sixteen_artist_novelty{artist="steady"}', values: 0.82x400}
      - {series: 'sixteen_artist_novelty{artist="low"}', values: 0.82x400}
      - {series: 'sixteen_artist_novelty{artist="rare"}', values: 0.82x400}
    alert_rule_test:
      - eval_time: 290m
        alertname: SixteenNoveltyFalling
        exp_alerts:
          - &low
            exp_labels: {severity: warning, artist: low}
            exp_annotations:
              summary: Verses for low are getting closer to their lyrics. If a new model began it, run `sixteen models rollback`.
      - eval_time: 380m
        alertname: SixteenNoveltyFalling
        exp_alerts:
          - *low
          - exp_labels: {severity: warning, artist: falls}
            exp_annotations:
              summary: Verses for falls are getting closer to their lyrics. If a new model began it, run `sixteen models rollback`.

  - name: density
    interval: 1m
    input_series:
      - {series: 'sixteen_novelty_count{artist="near",engine="lstm"}', values: 0+1x90}
      - {series: 'sixteen_rhyme_density_sum{artist="near",engine="lstm"}', values: 0+0.24x90}
      - {series: 'sixteen_rhyme_density_sum{artist="near",engine="ngram"}', values: 0+0.9x90}
      - {series: 'sixteen_artist_rhyme_density{artist="near"}', values: 0.2x90}
      - {series: 'sixteen_novelty_count{artist="thin",engine="lstm"}', values: 0+1x90}
      - {series: 'sixteen_rhyme_density_sum{artist="thin",engine="lstm"}', values: 0+0.1x90}
      - {series: 'sixteen_artist_rhyme_density{artist="thin"}', values: 0.2x90}
    alert_rule_test:
      - eval_time: 80m
        alertname: SixteenDensityDrifting
        exp_alerts:
          - exp_labels: {severity: warning, artist: thin}
            exp_annotations:
              summary: Verses for thin rhyme more or less densely than their own. Check the requests' options, then `sixteen models history`.

  - name: models and retraining
    interval: 1m
    input_series:
      - {series: sixteen_retraining_failed, values: 0x9 1x9}
      - {series: 'sixteen_model_held{artist="a"}', values: 0x9 1x9}
      - {series: 'sixteen_model_fallback{artist="a"}', values: 0x9 1x9}
    alert_rule_test:
      - {eval_time: 5m, alertname: SixteenRetrainingFailed}
      - {eval_time: 5m, alertname: SixteenModelHeld}
      - {eval_time: 5m, alertname: SixteenModelDamaged}
      - eval_time: 15m
        alertname: SixteenRetrainingFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The last scheduled retraining failed. `sixteen schedule` says why.
      - eval_time: 15m
        alertname: SixteenModelHeld
        exp_alerts:
          - exp_labels: {severity: info, artist: a}
            exp_annotations:
              summary: The gate held back the newest model of a. `sixteen models history` says why.
      - eval_time: 15m
        alertname: SixteenModelDamaged
        exp_alerts:
          - exp_labels: {severity: critical, artist: a}
            exp_annotations:
              summary: The promoted model of a is damaged. Run `sixteen train`, or restore it.

  - name: queues
    interval: 1m
    input_series:
      - {series: 'sixteen_queue_oldest_seconds{queue="generator"}', values: 0+60x150}
      - {series: 'sixteen_queue_oldest_seconds{queue="evaluator"}', values: 30x150}
      - {series: 'sixteen_queue_oldest_seconds{queue="trainer"}', values: 0+60x150}
      - {series: 'sixteen_queue_served{queue="ingest"}', values: 1 0 1 0x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: SixteenQueueStuck}
      - eval_time: 30m
        alertname: SixteenQueueStuck
        exp_alerts:
          - &generator
            exp_labels: {severity: critical, queue: generator}
            exp_annotations:
              summary: Jobs wait too long in the queue generator. Check its workers, or add more.
      - eval_time: 140m
        alertname: SixteenQueueStuck
        exp_alerts:
          - *generator
          - exp_labels: {severity: critical, queue: trainer}
            exp_annotations:
              summary: Jobs wait too long in the queue trainer. Check its workers, or add more.
      - {eval_time: 3m, alertname: SixteenQueueUnserved}
      - eval_time: 10m
        alertname: SixteenQueueUnserved
        exp_alerts:
          - exp_labels: {severity: critical, queue: ingest}
            exp_annotations:
              summary: The queue ingest has no worker.

  - name: services
    interval: 1m
    input_series:
      - {series: 'sixteen_jobs_total{kind="write",outcome="refused"}', values: 0+5x20}
      - {series: 'sixteen_jobs_total{kind="train",outcome="failed"}', values: 0x9 1x10}
      - {series: sixteen_broker_up, values: 1x9 0x10}
      - {series: sixteen_disk_free_bytes, values: 2000000000x9 500000000x10}
      - {series: 'up{service="gateway"}', values: 1x20}
      - {series: 'up{service="scheduler"}', values: 1x9 0x10}
    alert_rule_test:
      - {eval_time: 8m, alertname: SixteenJobsFailing}
      - {eval_time: 8m, alertname: SixteenBrokerDown}
      - {eval_time: 8m, alertname: SixteenDiskLow}
      - {eval_time: 8m, alertname: SixteenServiceDown}
      - eval_time: 18m
        alertname: SixteenJobsFailing
        exp_alerts:
          - exp_labels: {severity: warning, kind: train}
            exp_annotations:
              summary: Jobs of the kind train have failed through no fault of the request. `sixteen jobs` says why.
      - eval_time: 18m
        alertname: SixteenBrokerDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The broker does not answer.
      - eval_time: 18m
        alertname: SixteenDiskLow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Under 1 GiB of disk is free. Uploads and training will soon be refused.
      - eval_time: 18m
        alertname: SixteenServiceDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The gateway or the scheduler is down. Without the scheduler, most other alerts are silent.
