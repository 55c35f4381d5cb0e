# Finds a server for one new room: the fullest that is in use and has space, or else a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  # Distributed sorts all servers by the priorities. Packed would sort them by their nodes, and use
  # the priorities only to break ties. The Fleet's own `scheduling` still packs the Pods.
  scheduling: Distributed
  priorities:
    - {type: Counter, key: rooms, order: Ascending}  # By the rooms that are left.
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
