openapi: 3.1.0
info:
  title: Sidestep
  version: "1"
  license: {name: MIT, identifier: MIT}
  description: >
    Every error is an Error object. Any route may answer 400, 403, 405, 408, 413, 431, 500 or 503
    before it runs, for a request that is malformed, from a page that is not allowed, or past a
    limit. HEAD works wherever GET does.
servers:
  - {url: "http://127.0.0.1:7777", description: The public port}
tags:
  - {name: public, description: On the public port}
  - {name: admin, description: On the admin port}
security: []

paths:
  /:
    get:
      operationId: playPage
      tags: [public]
      summary: The play page. It honours `If-None-Match`, and `gzip` in `Accept-Encoding`.
      responses:
        "200":
          description: One file, which loads only a client core.
          content: {text/html: {}}
        "404":
          $ref: "#/components/responses/Error"
          description: "`not_found`: the program was built with `SIDESTEP_WEB=OFF`."
  /cores/{name}:
    get:
      operationId: getPageCore
      tags: [public]
      summary: A build of the client core, for the play page alone. Its names change with each release.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: WebAssembly, gzipped. It never changes, so it may be cached.
          content: {application/gzip: {}}
        "404":
          $ref: "#/components/responses/Error"
          description: "`not_found`: the page is of another build."
  /v1/worlds:
    get:
      operationId: listWorlds
      tags: [public]
      summary: What is hosted. The first world is the default.
      responses:
        "200":
          description: The worlds.
          content:
            application/json:
              schema:
                type: object
                required: [protocol, needs_join_key, worlds]
                properties:
                  protocol: {type: integer}
                  needs_join_key:
                    type: boolean
                    description: Whether joining and listing rooms need the join key or a JWT.
                  worlds: {type: array, items: {$ref: "#/components/schemas/World"}}
  /v1/rooms:
    get:
      operationId: listRooms
      tags: [public]
      summary: The open rooms that are listed.
      description: >
        Private rooms never are. Unless its script sets `room.listed`, a named room is listed only
        if its world has `list_named_rooms`.
      security: [{}, {joinKey: []}, {account: []}]
      responses:
        "200": {$ref: "#/components/responses/Rooms"}
        "401":
          $ref: "#/components/responses/Error"
          description: "`unauthorized`: the server has a join key, and this request lacks it. `invalid_token`"
        "429":
          $ref: "#/components/responses/Error"
          description: "`too_many_joins`: a request that lacks the key counts as a join."
        "503": {$ref: "#/components/responses/Error", description: "`keys_unavailable`"}
  /v1/maps/{hash}:
    get:
      operationId: getMap
      tags: [public]
      summary: A world's collision data and tuning. It never changes, so it may be cached.
      parameters:
        - {name: hash, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The message that protocol/proto/world.proto describes.
          content: {application/x-protobuf: {}}
        "404": {$ref: "#/components/responses/Error", description: "`not_found`"}
  /v1/join:
    post:
      operationId: join
      tags: [public]
      summary: Reserves a seat, opening a room if need be.
      security: [{}, {joinKey: []}, {account: []}]
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/JoinRequest"}
      responses:
        "200":
          description: The seat. Connect over UDP with `token`, or open `websocket_url`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Seat"}
        "400": {$ref: "#/components/responses/Error", description: "`bad_request`, `protocol_version`"}
        "401": {$ref: "#/components/responses/Error", description: "`unauthorized`, `invalid_token`"}
        "403":
          $ref: "#/components/responses/Error"
          description: "`refused`: the room's script said no, and the message is its own."
        "404": {$ref: "#/components/responses/Error", description: "`unknown_world`, `unknown_room`"}
        "409":
          $ref: "#/components/responses/Error"
          description: "`room_full`, `room_locked`, `room_mismatch`, `save_in_use`"
        "410": {$ref: "#/components/responses/Error", description: "`unknown_resume`"}
        "429":
          $ref: "#/components/responses/Error"
          description: "`too_many_joins`, `too_many_rooms_for_address`, `too_many_seats_for_address`"
        "500":
          $ref: "#/components/responses/Error"
          description: "`save_unreadable`: the save is left as it is, and the log says what is wrong."
        "503":
          $ref: "#/components/responses/Error"
          description: >
            `draining`, `too_many_rooms`, `too_many_players`, `room_unavailable`,
            `store_unavailable`, `keys_unavailable`
  /v1/play:
    get:
      operationId: play
      tags: [public]
      summary: The WebSocket. Each binary frame is one packet of protocol/proto/game.proto.
      parameters:
        - name: ticket
          in: query
          required: true
          description: Already in `websocket_url`. It works once.
          schema: {type: string}
      responses:
        "101": {description: The WebSocket is open.}
        "400":
          $ref: "#/components/responses/Error"
          description: >
            `bad_request`: it is no upgrade. `malformed_request`: the handshake is faulty, or offers
            a subprotocol. The ticket is still good.
        "403": {$ref: "#/components/responses/Error", description: "`unknown_ticket`"}
  /healthz:
    get:
      operationId: health
      tags: [public, admin]
      summary: Whether every worker's loop is turning.
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        "503": {$ref: "#/components/responses/Error", description: "`stalled`"}
  /readyz:
    get:
      operationId: ready
      tags: [public, admin]
      summary: Whether the server takes new players.
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        "503": {$ref: "#/components/responses/Error", description: "`draining`, `stalled`"}

  /metrics:
    servers: &admin [{url: "http://127.0.0.1:7778", description: The admin port}]
    get:
      operationId: metrics
      tags: [admin]
      summary: Metrics for Prometheus. It needs no token.
      responses:
        "200":
          description: The text format.
          content: {text/plain: {}}
  /v1/admin/rooms:
    servers: *admin
    get:
      operationId: adminRooms
      tags: [admin]
      summary: All the open rooms, with their ids.
      security: &token [{adminToken: []}]
      responses:
        "200": {$ref: "#/components/responses/Rooms"}
        "401": &unauthorized {$ref: "#/components/responses/Error", description: "`unauthorized`"}
        "404": &off
          $ref: "#/components/responses/Error"
          description: "`not_found`: there is no such id, or the server has no admin token."
  /v1/admin/rooms/{id}/close:
    servers: *admin
    post:
      operationId: closeRoom
      tags: [admin]
      summary: Closes a room and disconnects everyone in it.
      security: *token
      parameters: &id [{name: id, in: path, required: true, schema: {type: integer}}]
      responses: &done
        "200": {$ref: "#/components/responses/Ok"}
        "401": *unauthorized
        "404": *off
  /v1/admin/rooms/{id}/command:
    servers: *admin
    post:
      operationId: commandRoom
      tags: [admin]
      summary: Calls the room's `on_command`, between two ticks.
      security: *token
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - name: Idempotency-Key
          in: header
          description: With one, the command runs once, and each repeat gets the same answer.
          schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name: {type: string, description: From 1 to 64 bytes.}
                value: {description: Any JSON.}
      responses:
        "200":
          description: What the handler returned, or null. With a store, it has been committed.
          content: {application/json: {}}
        "400": {$ref: "#/components/responses/Error", description: "`bad_request`"}
        "401": *unauthorized
        "404":
          $ref: "#/components/responses/Error"
          description: "`unknown_room`; or `not_found`, if the server has no admin token."
        "409": {$ref: "#/components/responses/Error", description: "`no_command_handler`"}
        "422":
          $ref: "#/components/responses/Error"
          description: "`command_failed`, `idempotency_key_reused`"
        "503": {$ref: "#/components/responses/Error", description: "`room_unavailable`, `draining`"}
  /v1/admin/players:
    servers: *admin
    get:
      operationId: adminPlayers
      tags: [admin]
      summary: Everyone who has a seat.
      security: *token
      parameters:
        - {name: room_id, in: query, description: Only the room with this id., schema: {type: integer}}
      responses:
        "200":
          description: The players and spectators.
          content:
            application/json:
              schema:
                type: object
                required: [players]
                properties:
                  players: {type: array, items: {$ref: "#/components/schemas/Player"}}
        "401": *unauthorized
        "404": *off
  /v1/admin/players/{id}/kick:
    servers: *admin
    post:
      operationId: kickPlayer
      tags: [admin]
      summary: Disconnects a player and frees their seat.
      security: *token
      parameters: *id
      responses: *done
  /v1/admin/saves/{user_id}:
    servers: *admin
    get:
      operationId: getSave
      tags: [admin]
      summary: A user's save, as it was last committed.
      security: *token
      parameters:
        - &user {name: user_id, in: path, required: true, schema: {type: string}}
      responses:
        "200": &save
          description: The save.
          headers: {ETag: {schema: {type: string}}}
          content: {application/json: {}}
        "400": &bad {$ref: "#/components/responses/Error", description: "`bad_request`"}
        "401": *unauthorized
        "404": &absent
          $ref: "#/components/responses/Error"
          description: "`not_found`: there is no such thing, or the server has no store or no admin token."
        "500":
          $ref: "#/components/responses/Error"
          description: "`save_unreadable`: what the store has is not JSON. It is given as `text`."
        "503": &down
          $ref: "#/components/responses/Error"
          description: "`store_unavailable`. If the store is only slow, the request may yet take effect."
    put:
      operationId: putSave
      tags: [admin]
      summary: Makes or replaces the save of a user who has no seat.
      security: *token
      parameters: &conditional
        - *user
        - {name: If-Match, in: header, description: The ETag that was read., schema: {type: string}}
        - name: If-None-Match
          in: header
          description: With `*`, the user must have no save.
          schema: {type: string}
      requestBody:
        required: true
        content: {application/json: {schema: {type: [object, array]}}}
      responses:
        "200": *save
        "400": *bad
        "401": *unauthorized
        "404": *absent
        "409": &seated {$ref: "#/components/responses/Error", description: "`save_in_use`"}
        "412": &changed {$ref: "#/components/responses/Error", description: "`save_changed`"}
        "503": *down
    delete:
      operationId: eraseSave
      tags: [admin]
      summary: Erases the save of a user who has no seat.
      security: *token
      parameters: *conditional
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        "400": *bad
        "401": *unauthorized
        "404": *absent
        "409": *seated
        "412": *changed
        "503": *down
  /v1/admin/failed-events:
    servers: *admin
    get:
      operationId: listFailedEvents
      tags: [admin]
      summary: A page of the events that the webhook never took, in the order of their ids.
      security: *token
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: after, in: query, description: The last page's `next`., schema: {type: string}}
      responses:
        "200":
          description: The page. It may be shorter than `limit` and still not be the last.
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/FailedEvent"}}
                  next: {type: [string, "null"], description: Null on the last page.}
        "400": *bad
        "401": *unauthorized
        "404": *absent
        "503": *down
    delete:
      operationId: deleteFailedEvents
      tags: [admin]
      summary: Deletes all the failed events.
      security: *token
      responses: &counted
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [status, count]
                properties:
                  status: {const: ok}
                  count: {type: integer, description: How many events there were.}
        "401": *unauthorized
        "404": *absent
        "503": *down
  /v1/admin/failed-events/resend:
    servers: *admin
    post:
      operationId: resendFailedEvents
      tags: [admin]
      summary: Makes all the failed events wait for the webhook again.
      security: *token
      responses: *counted
  /v1/admin/failed-events/{id}:
    servers: *admin
    delete:
      operationId: deleteFailedEvent
      tags: [admin]
      summary: Deletes a failed event.
      security: *token
      parameters: &event [{name: id, in: path, required: true, schema: {type: string}}]
      responses: *counted
  /v1/admin/failed-events/{id}/resend:
    servers: *admin
    post:
      operationId: resendFailedEvent
      tags: [admin]
      summary: Makes a failed event wait for the webhook again, with the same id and body.
      security: *token
      parameters: *event
      responses: *counted
  /v1/admin/drain:
    servers: *admin
    post:
      operationId: drain
      tags: [admin]
      summary: Starts a drain, as SIGTERM does. The server exits when it ends.
      security: *token
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                close_rooms:
                  type: boolean
                  description: End by closing the rooms, so that everyone leaves, even with a store.
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        "400": *bad
        "401": *unauthorized
        "404": *off
        "503":
          $ref: "#/components/responses/Error"
          description: "`draining`: it is too late for `close_rooms`, as the rooms are being saved."
  /v1/admin/reload:
    servers: *admin
    post:
      operationId: reload
      tags: [admin]
      summary: Reads the worlds, maps and scripts again. Open rooms take only the new script.
      security: *token
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        "401": *unauthorized
        "404": *off
        "422":
          $ref: "#/components/responses/Error"
          description: "`reload_failed`: nothing changed, and the message lists the faults."

components:
  securitySchemes:
    joinKey: {type: http, scheme: bearer, description: "SIDESTEP_JOIN_KEY, if the server has one."}
    account:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: An account's token, if the server has auth.jwt_secret or auth.jwks_url.
    adminToken: {type: http, scheme: bearer, description: SIDESTEP_ADMIN_TOKEN.}
  responses:
    Ok:
      description: Done.
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {const: ok}}}
    Error:
      description: Refused.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Rooms:
      description: The rooms.
      content:
        application/json:
          schema:
            type: object
            required: [rooms]
            properties:
              rooms: {type: array, items: {$ref: "#/components/schemas/Room"}}
  schemas:
    Error:
      type: object
      required: [code, message]
      properties:
        code: {type: string, description: "Stable, for programs."}
        message: {type: string, description: "The cause, for people."}
        text: {type: string, description: "Only for a save that is not JSON: what the store has."}
    World:
      type: object
      required: [name, kind, map, tick_rate, max_players, max_spectators, chat, line_of_sight,
                 predicted_script, recording]
      properties:
        name: {type: string}
        kind: {enum: [top-down, side-view, isometric, sectors]}
        map: {type: string, description: The hash for /v1/maps.}
        tick_rate: {type: integer}
        max_players: {type: integer}
        max_spectators: {type: integer}
        chat: {type: boolean, description: False if chat is off.}
        line_of_sight: {type: boolean, description: Walls hide entities.}
        predicted_script: {type: boolean, description: "Clients run some of the rules, and so need Lua."}
        recording: {type: boolean, description: "It is a replay, so everyone who joins watches."}
    Room:
      type: object
      required: [name, world, named, matchable, locked, metadata, players, spectators, max_players]
      properties:
        name: {type: string}
        world: {type: string}
        named: {type: boolean, description: Only those who ask for it by name are sent there.}
        matchable:
          type: boolean
          description: >-
            A player who names no room may be sent there, and goes to the fullest such room of the
            world. It is false if the room is named, locked or full, has had no space for a newcomer,
            cannot keep up its tick rate, or runs its world as it was before a reload.
        locked: {type: boolean, description: It takes no new players.}
        metadata:
          type: [object, array]
          description: What its script, or the `match` that opened it, has set.
        players: {type: integer, description: "Seats taken, connected or not."}
        spectators: {type: integer}
        max_players: {type: integer}
        id: {type: integer, description: On the admin route only.}
        map: {type: string, description: On the admin route only.}
        private: {type: boolean, description: On the admin route only.}
        listed: {type: boolean, description: On the admin route only. /v1/rooms shows it.}
        slowed:
          type: boolean
          description: On the admin route only. The room takes too much of its worker's time.
        paused: {type: boolean, description: On the admin route only. The room waits for the store.}
    FailedEvent:
      type: object
      required: [id, attempts, last_error, body]
      properties:
        id: {type: string, description: Its `webhook-id`.}
        attempts: {type: integer}
        last_error: {type: string}
        body: {description: What the webhook is sent.}
    Player:
      type: object
      required: [id, name, user_id, spectator, room_id, connection]
      properties:
        id: {type: integer}
        name: {type: string}
        user_id: {type: string}
        spectator: {type: boolean}
        room_id: {type: integer}
        connection: {enum: [reserved, udp, websocket, dropped]}
    JoinRequest:
      type: object
      properties:
        world: {type: string, description: "Without it, the first."}
        room: {type: string, description: "Up to 64 bytes. Without it, the fullest with a free seat."}
        name: {type: string, description: Up to 64 bytes.}
        spectator: {type: boolean, description: "Watch, with no entity."}
        options: {description: "Any JSON of up to 4,096 bytes, for the room's script."}
        create: {type: boolean, description: "With false, only a room that is open will do."}
        private:
          type: boolean
          description: Opens an unlisted room, whose name is a code. It cannot go with `room`.
        match:
          type: object
          description: >-
            Up to 1,024 bytes, with no null. Only a room whose metadata has these values will do,
            and a new room starts with them.
        resume: {type: string, description: From an earlier seat. It takes that seat back.}
        protocol: {type: integer, description: Refused unless it is the server's.}
        guest:
          type: string
          pattern: "^[0-9a-f]{32}$"
          description: >-
            From an earlier seat. It joins as that guest; or, with an account that has no save, gives
            the account the guest's.
        user_id:
          type: string
          description: "Needs the join key. Up to 256 bytes, and not of the form of a guest's id."
        data: {description: Needs the join key. Any JSON that the seat should carry.}
    Seat:
      type: object
      required:
        [protocol, world, room, private, chat, map, tick_rate, player, name, spectator, recording,
         resume, token, udp_host, udp_port, websocket_url, expires_seconds, line_of_sight,
         predicted_script]
      properties:
        protocol: {type: integer}
        world: {type: string}
        room: {type: string}
        private: {type: boolean, description: "`room` is a code, which is all that it takes to join."}
        chat: {type: boolean, description: False if the world has no chat.}
        line_of_sight: {type: boolean, description: Walls hide entities.}
        predicted_script: {type: boolean, description: "Clients run some of the rules, and so need Lua."}
        map: {type: string, description: The hash for /v1/maps.}
        tick_rate: {type: integer}
        player: {type: integer}
        name: {type: string}
        spectator: {type: boolean}
        recording: {type: boolean, description: The room is a replay.}
        resume: {type: string, description: A secret that takes this seat back after a drop.}
        user_id: {type: string, description: "The account's or the guest's, if there is one."}
        guest:
          type: string
          description: "If this is a guest, their secret. Keep it, and send it with each later join."
        token: {type: string, contentEncoding: base64, description: A netcode connect token.}
        udp_host: {type: string, description: "If it is a name, the token's address is a guess: dial this."}
        udp_port: {type: integer}
        websocket_url: {type: string}
        expires_seconds: {type: number, description: How long the seat waits.}
