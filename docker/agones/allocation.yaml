# Finds a server for one new room: the fullest that is in use and has space, or else a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  priorities:
    - {type: Counter, key: rooms, order: Ascending}
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: sidestep
        agones.dev/sdk-accepting: "true"
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: sidestep
        agones.dev/sdk-accepting: "true"
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
