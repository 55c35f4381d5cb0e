apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: sidestep
spec:
  # There is no `replicas`, because the autoscaler sets it. Applying a number here would shrink the
  # fleet to that, and drain the busy servers that are over it.
  scheduling: Packed
  strategy:
    type: RollingUpdate
  # Updates and scale-downs leave Allocated servers running. This label tells them to drain.
  allocationOverflow:
    labels:
      sidestep-drain: "true"
  template:
    spec:
      ports:
        - name: game
          containerPort: 7777
          protocol: TCPUDP
          portPolicy: Dynamic
      counters:
        rooms:
          count: 0
          capacity: 50  # The same as SIDESTEP_LIMITS_ROOMS.
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      eviction:
        safe: Always
      template:
        spec:
          # A Service named sidestep would otherwise set SIDESTEP_PORT.
          enableServiceLinks: false
          # Longer than SIDESTEP_DRAIN_SECONDS and webhook.stop_seconds (20) together.
          terminationGracePeriodSeconds: 600
          containers:
            - name: sidestep
              image: registry.example/sidestep:1.0.0
              env:
                - {name: SIDESTEP_LIMITS_ROOMS, value: "50"}
                - {name: SIDESTEP_DRAIN_SECONDS, value: "570"}
                - {name: SIDESTEP_LOG_FORMAT, value: json}
                - name: SIDESTEP_JOIN_KEY
                  valueFrom:
                    secretKeyRef: {name: sidestep, key: join-key}
              resources:
                requests: {cpu: "1", memory: 256Mi}
                limits: {cpu: "2", memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
