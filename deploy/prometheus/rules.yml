groups:
  - name: quality
    rules:
      # Of the default engine: the baselines and one-line answers are not meant to match the artist's verses.
      - record: artist:sixteen_verses:increase1h
        expr: sum by (artist) (increase(sixteen_novelty_count{engine="lstm"}[1h]))
      - record: artist:sixteen_novelty:mean1h
        expr: sum by (artist) (increase(sixteen_novelty_sum{engine="lstm"}[1h])) / (artist:sixteen_verses:increase1h >= 20)
      - record: artist:sixteen_rhyme_density:mean1h
        expr: sum by (artist) (increase(sixteen_rhyme_density_sum{engine="lstm"}[1h])) / (artist:sixteen_verses:increase1h >= 20)

      - alert: SixteenNoveltyFalling
        expr: |
          artist:sixteen_novelty:mean1h < avg_over_time(artist:sixteen_novelty:mean1h[7d]) - 0.05
          or artist:sixteen_novelty:mean1h < max by (artist) (sixteen_artist_novelty) - 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Verses for {{ $labels.artist }} are getting closer to their lyrics. If a new model began it, run `sixteen models rollback`.

      - alert: SixteenDensityDrifting
        expr: abs(artist:sixteen_rhyme_density:mean1h - max by (artist) (sixteen_artist_rhyme_density)) > 0.06
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Verses for {{ $labels.artist }} rhyme more or less densely than their own. Check the requests' options, then `sixteen models history`.

      - alert: SixteenModelHeld
        expr: max by (artist) (sixteen_model_held) == 1
        labels: {severity: info}
        annotations:
          summary: The gate held back the newest model of {{ $labels.artist }}. `sixteen models history` says why.

      - alert: SixteenModelDamaged
        expr: max by (artist) (sixteen_model_fallback) == 1
        labels: {severity: critical}
        annotations:
          summary: The promoted model of {{ $labels.artist }} is damaged. Run `sixteen train`, or restore it.

  - name: operations
    rules:
      - alert: SixteenRetrainingFailed
        expr: max(sixteen_retraining_failed) == 1
        labels: {severity: warning}
        annotations:
          summary: The last scheduled retraining failed. `sixteen schedule` says why.

      - alert: SixteenQueueStuck
        expr: |
          max by (queue) (sixteen_queue_oldest_seconds{queue!~"trainer|.*-long"}) > 120
          or max by (queue) (sixteen_queue_oldest_seconds{queue=~"trainer|.*-long"}) > 2 * 3600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs wait too long in the queue {{ $labels.queue }}. Check its workers, or add more.

      - alert: SixteenQueueUnserved
        expr: max by (queue) (sixteen_queue_served) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The queue {{ $labels.queue }} has no worker.

      - alert: SixteenJobsFailing
        expr: max by (kind) (increase(sixteen_jobs_total{outcome="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Jobs of the kind {{ $labels.kind }} have failed through no fault of the request. `sixteen jobs` says why.

      - alert: SixteenBrokerDown
        expr: max(sixteen_broker_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The broker does not answer.

      - alert: SixteenServiceDown
        expr: absent(up{service="gateway"} == 1) or absent(up{service="scheduler"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The gateway or the scheduler is down. Without the scheduler, most other alerts are silent.

      - alert: SixteenDiskLow
        expr: min(sixteen_disk_free_bytes) < 1024 ^ 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Under 1 GiB of disk is free. Uploads and training will soon be refused.
