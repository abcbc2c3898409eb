# Run with: promtool test rules deploy/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a shop with 12 payments a day has every event refused
    interval: 1m
    input_series:
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="200"}', values: 90x900}
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="400"}', values: 1x119 2x119 3x119 4x119 5x119 6x119 7x119}
    alert_rule_test:
      - {eval_time: 5h, alertname: OrderdStripeRefused, exp_alerts: &fires [{exp_labels: {severity: page}, exp_annotations: {summary: "Stripe's events are being refused, so payments may be missing. Check the webhook secret, the payload style and the clock."}}]}
      - {eval_time: 13h, alertname: OrderdStripeRefused, exp_alerts: *fires}

  - name: a new shop has never had an event accepted
    interval: 1m
    input_series:
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="404"}', values: 1x119 2x119 3x119}
    alert_rule_test:
      - {eval_time: 5h, alertname: OrderdStripeRefused, exp_alerts: *fires}

  - name: a busy shop has some events refused all the time
    interval: 1m
    input_series:
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="200"}', values: 0+10x60}
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="400"}', values: 0+1x60}
    alert_rule_test:
      - {eval_time: 40m, alertname: OrderdStripeRefused, exp_alerts: *fires}

  - name: one stray request on a quiet night
    interval: 1m
    input_series:
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="400"}', values: 4x119 5x400}
    alert_rule_test:
      - {eval_time: 4h, alertname: OrderdStripeRefused, exp_alerts: []}

  - name: a few events meet a locked order, and are taken later
    interval: 1m
    input_series:
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="200"}', values: 0x59 1x119 2x119 3x119}
      - {series: 'orderd_http_requests_total{route="/hooks/stripe", status="503"}', values: 0x54 1x119 2x119 3x119}
    alert_rule_test:
      - {eval_time: 6h, alertname: OrderdStripeRefused, exp_alerts: []}
