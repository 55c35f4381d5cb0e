apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: sidestep
spec:
  fleetName: sidestep
  policy:
    type: Counter
    counter:  # All in rooms.
      key: rooms
      bufferSize: 50
      minCapacity: 100
      maxCapacity: 5000
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 30
