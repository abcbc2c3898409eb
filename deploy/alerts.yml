# Prometheus alert rules. They expect a scrape job named orderd, whose `authorization` holds a reader's key.
groups:
  - name: orderd
    rules:
      - alert: OrderdDown
        expr: up{job="orderd"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. The process or its database is down."
      - alert: OrderdFailingRequests
        expr: >
          sum by (instance) (rate(orderd_http_requests_total{status=~"5.."}[5m]))
            / sum by (instance) (rate(orderd_http_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} fails over 1% of requests. Its ERROR lines have the cause; check the disk."
      - alert: OrderdSlowCommits
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(orderd_commit_duration_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Commits on {{ $labels.instance }} take over 250 ms. The disk or the database is struggling."
      - alert: OrderdStripeRefused
        # A busy shop's refusals go on without a pause. A quiet shop's are hours apart, with nothing accepted in between.
        expr: >
          sum(rate(orderd_http_requests_total{route="/hooks/stripe", status=~"[45].."}[15m])) > 0
            or (
              sum(increase(orderd_http_requests_total{route="/hooks/stripe", status=~"[45].."}[6h])) >= 2
                unless sum(increase(orderd_http_requests_total{route="/hooks/stripe", status="200"}[6h])) > 0
            )
        for: 30m
        labels: {severity: page}
        annotations:
          summary: Stripe's events are being refused, so payments may be missing. Check the webhook secret, the payload style and the clock.
      - alert: OrderdWebhookBacklog
        expr: max(orderd_webhook_backlog) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Webhook deliveries are piling up. The console shows which receiver fails.
      - alert: OrderdLimitStoreDown
        expr: sum by (instance) (rate(orderd_ratelimit_store_unavailable_total[5m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its --kv store. Open limits let everything through."
      - alert: OrderdLocksLapse
        expr: sum(increase(orderd_lock_ttl_expired_total[1h])) > 5
        labels: {severity: warning}
        annotations:
          summary: Locks lapse instead of being released. A worker crashes, or outruns its TTL.
