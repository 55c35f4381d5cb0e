# For `promtool test rules`. The server "ill" is just past each threshold, and "well" just short.
rule_files: [../../../docker/prometheus/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="sidestep", instance="ill"}', values: 0x20}
      - {series: 'sidestep_responsive{job="sidestep", instance="ill"}', values: 0x20}
      - {series: 'sidestep_ticks_total{job="sidestep", instance="ill"}', values: 0+1800x20}
      - {series: 'sidestep_tick_overruns_total{job="sidestep", instance="ill"}', values: 0+100x20}
      - {series: 'sidestep_rooms_failed_total{job="sidestep", instance="ill"}', values: 0x10 1x10}
      - {series: 'sidestep_journal_failures_total{job="sidestep", instance="ill", cause="disk"}', values: 0x10 1x10}
      - {series: 'sidestep_snapshots_sent_total{job="sidestep", instance="ill", transport="udp"}', values: 0+1000x20}
      - {series: 'sidestep_snapshots_lost_total{job="sidestep", instance="ill"}', values: 0+110x20}
      - {series: 'sidestep_players{job="sidestep", instance="ill"}', values: 85x20}
      - {series: 'sidestep_spectators{job="sidestep", instance="ill"}', values: 3x20}
      - {series: 'sidestep_waiting_seats{job="sidestep", instance="ill"}', values: 3x20}
      - {series: 'sidestep_players_limit{job="sidestep", instance="ill"}', values: 100x20}
      - {series: 'process_open_fds{job="sidestep", instance="ill"}', values: 950x20}
      - {series: 'process_max_fds{job="sidestep", instance="ill"}', values: 1000x20}
      - {series: 'sidestep_store_up{job="sidestep", instance="ill"}', values: 0x20}
      - {series: 'sidestep_paused_rooms{job="sidestep", instance="ill"}', values: 1x20}
      - {series: 'sidestep_webhook_failed_events{job="sidestep", instance="ill"}', values: 1x20}
      - {series: 'sidestep_webhook_oldest_waiting_seconds{job="sidestep", instance="ill"}', values: 601x20}
      - {series: 'up{job="sidestep", instance="well"}', values: 1x20}
      - {series: 'sidestep_responsive{job="sidestep", instance="well"}', values: 1x20}
      - {series: 'sidestep_ticks_total{job="sidestep", instance="well"}', values: 0+1800x20}
      - {series: 'sidestep_tick_overruns_total{job="sidestep", instance="well"}', values: 0+80x20}
      - {series: 'sidestep_rooms_failed_total{job="sidestep", instance="well"}', values: 1x20}
      - {series: 'sidestep_journal_failures_total{job="sidestep", instance="well", cause="disk"}', values: 1x20}
      - {series: 'sidestep_snapshots_sent_total{job="sidestep", instance="well", transport="udp"}', values: 0+1000x20}
      - {series: 'sidestep_snapshots_lost_total{job="sidestep", instance="well"}', values: 0+90x20}
      - {series: 'sidestep_players{job="sidestep", instance="well"}', values: 85x20}
      - {series: 'sidestep_spectators{job="sidestep", instance="well"}', values: 1x20}
      - {series: 'sidestep_waiting_seats{job="sidestep", instance="well"}', values: 1x20}
      - {series: 'sidestep_players_limit{job="sidestep", instance="well"}', values: 100x20}
      - {series: 'process_open_fds{job="sidestep", instance="well"}', values: 850x20}
      - {series: 'process_max_fds{job="sidestep", instance="well"}', values: 1000x20}
      - {series: 'sidestep_store_up{job="sidestep", instance="well"}', values: 1x20}
      - {series: 'sidestep_paused_rooms{job="sidestep", instance="well"}', values: 0x20}
      - {series: 'sidestep_webhook_failed_events{job="sidestep", instance="well"}', values: 0x20}
      - {series: 'sidestep_webhook_oldest_waiting_seconds{job="sidestep", instance="well"}', values: 599x20}
      - {series: 'sidestep_webhook_events_total{job="sidestep", instance="well", outcome="delivered"}', values: 0+10x20}
      - {series: 'sidestep_webhook_events_total{job="sidestep", instance="well", outcome="failed"}', values: 1x20}
      - {series: 'sidestep_webhook_failed_events{job="sidestep", instance="storeless"}', values: 0x20}
      - {series: 'sidestep_webhook_events_total{job="sidestep", instance="storeless", outcome="dropped"}', values: 0x10 1x10}
      - {series: 'sidestep_rooms{instance="crowded"}', values: 91x20}
      - {series: 'sidestep_rooms_limit{instance="crowded"}', values: 100x20}
    promql_expr_test:
      - expr: count by (instance, alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="ill", alertname="SidestepDown"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepStalled"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepTicksOverrunning"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepRoomsFailing"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepNotRecording"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepPacketLoss"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepNearlyFull"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepDescriptorsLow"}', value: 1}
          - {labels: '{instance="crowded", alertname="SidestepNearlyFull"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepStoreDown"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepRoomsPaused"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepEventsFailed"}', value: 1}
          - {labels: '{instance="ill", alertname="SidestepEventsWaiting"}', value: 1}
          - {labels: '{instance="storeless", alertname="SidestepEventsFailed"}', value: 1}
