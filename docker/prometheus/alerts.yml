groups:
  - name: sidestep
    rules:
      - alert: SidestepDown
        expr: up{job="sidestep"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: The server does not answer.}

      - alert: SidestepStalled
        expr: sidestep_responsive == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: A worker has stopped; restart the server.}

      - alert: SidestepTicksOverrunning
        expr: rate(sidestep_tick_overruns_total[5m]) / rate(sidestep_ticks_total[5m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Over 5% of ticks end late; add CPU or lower max_players.}

      - alert: SidestepRoomsFailing
        expr: increase(sidestep_rooms_failed_total[10m]) > 0
        labels: {severity: warning}
        annotations: {summary: A room was closed by a failure; the log says why.}

      - alert: SidestepNotRecording
        expr: sum without (cause) (increase(sidestep_journal_failures_total[10m])) > 0
        labels: {severity: warning}
        annotations: {summary: A room could not be recorded; the disk is full or too slow.}

      - alert: SidestepStoreDown
        expr: sidestep_store_up == 0
        for: 30s
        labels: {severity: critical}
        annotations: {summary: The store is down or full; saves wait and joins are refused.}

      - alert: SidestepRoomsPaused
        expr: sidestep_paused_rooms > 0
        labels: {severity: critical}
        annotations: {summary: Rooms are paused until the store takes what they have produced.}

      - alert: SidestepEventsFailed
        expr: >
          sidestep_webhook_failed_events > 0 or sum without (outcome)
          (increase(sidestep_webhook_events_total{outcome=~"failed|dropped"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Events were given up; they are in the store, or with no store in the log.

      - alert: SidestepEventsWaiting
        expr: sidestep_webhook_oldest_waiting_seconds > 600
        for: 1m
        labels: {severity: warning}
        annotations: {summary: An event has waited ten minutes for the webhook; the log says why.}

      - alert: SidestepPacketLoss
        expr: >
          rate(sidestep_snapshots_lost_total[5m])
          / ignoring (transport) rate(sidestep_snapshots_sent_total{transport="udp"}[5m]) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Over 10% of UDP snapshots are lost.}

      - alert: SidestepNearlyFull
        expr: >
          (sidestep_players + sidestep_spectators + sidestep_waiting_seats)
          / sidestep_players_limit > 0.9 or sidestep_rooms / sidestep_rooms_limit > 0.9
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Over 90% of limits.players or limits.rooms is in use.}

      - alert: SidestepDescriptorsLow
        expr: process_open_fds{job="sidestep"} / process_max_fds > 0.9
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Over 90% of descriptors are in use; raise the nofile limit.}
