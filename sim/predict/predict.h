// The predictor's flat interface, which the WebAssembly module exports; see docs/prediction.md.
//
// The byte strings come from the server, and are passed on unread. Times are milliseconds on any
// one steady clock. Functions that return int32_t give 1 for success and 0 for bad bytes or values.
// Call the module's `_initialize` first. It uses its imports only as it aborts, so stubs will do.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One for each connection.
struct SidestepPredictor;

/// Where to draw an entity. Read it as an array of doubles; fields are only ever added at the end.
struct SidestepPose {
  double x;  ///< As Entity.x, but smoothed, so it may hold a fraction.
  double y;
  double predicted_x;  ///< Where the newest input leaves it, unsmoothed.
  double predicted_y;
  double facing;
  double level;
  double present;    ///< 0 if it has been picked up.
  double solid;      ///< 0 for a door that is open.
  double elevation;  ///< Smoothed, as `x` is.
  double predicted_elevation;
  /// These four are as in an Entity. For any but the player's own they are -1: go by snapshots.
  double move_state;
  double action_state;
  double stage;
  double aim;
};

/// Memory for the byte strings. No call keeps a pointer, so one buffer can serve them all.
uint8_t* sidestep_alloc(uint32_t size);
void sidestep_free(uint8_t* bytes);

/// Takes WorldData.rules. Null if they are damaged, or from a release whose rules differ: then
/// play without prediction.
struct SidestepPredictor* sidestep_predictor_new(const uint8_t* rules, uint32_t size);
void sidestep_predictor_delete(struct SidestepPredictor* predictor);

/// Call it with each Input as it is sent. It takes effect at once.
void sidestep_predictor_input(struct SidestepPredictor* predictor, uint32_t sequence,
                              int32_t stick_x, int32_t stick_y, uint32_t buttons, uint32_t aim,
                              double now_ms);

/// Call it with each cell of each TileChanges as it arrives. It waits for its tick.
int32_t sidestep_predictor_set_tile(struct SidestepPredictor* predictor, uint32_t tick,
                                    uint32_t level, int32_t column, int32_t row, uint32_t kind);

/// Call it with each SectorChange.state of a snapshot, before `sidestep_predictor_reconcile`.
int32_t sidestep_predictor_set_plane(struct SidestepPredictor* predictor, uint32_t tick,
                                     const uint8_t* state, uint32_t size);

/// Call it with each line of each SpentLines as it arrives. It waits for its tick.
int32_t sidestep_predictor_spend_line(struct SidestepPredictor* predictor, uint32_t tick,
                                      uint32_t level, uint32_t line);

/// After applying a snapshot, call this for every entity in the view, in any order, and then
/// `sidestep_predictor_reconcile`. `body` is Entity.body.
int32_t sidestep_predictor_see(struct SidestepPredictor* predictor, uint32_t id, int32_t x,
                               int32_t y, int32_t elevation, uint32_t facing, const uint8_t* body,
                               uint32_t size);

/// Takes Welcome.entity, and the Snapshot's fields of the same names. Goes back to what the server
/// says, and plays again the inputs that it has not yet applied.
int32_t sidestep_predictor_reconcile(struct SidestepPredictor* predictor, uint32_t entity,
                                     uint32_t tick, uint32_t last_input, int32_t x, int32_t y,
                                     const uint8_t* own, uint32_t size, double now_ms);

/// Call it for every entity that is drawn, the player's own too. Null if the entity is not being
/// predicted: then draw it from snapshots. Besides the player, it predicts moving platforms,
/// what they carry, and what the player is pushing, picking up or opening. The pose lasts until the
/// next call.
const struct SidestepPose* sidestep_predictor_pose(struct SidestepPredictor* predictor, uint32_t id,
                                                   double now_ms);

/// Two numbers: where to draw the floor and the ceiling of a sector on the player's level. Null if
/// there is no such sector, or the player is not being predicted. They last until the next call.
const double* sidestep_predictor_planes(struct SidestepPredictor* predictor, uint32_t sector,
                                        double now_ms);

/// How many snapshots have shown the player's predicted position to be wrong.
uint32_t sidestep_predictor_corrections(const struct SidestepPredictor* predictor);

/// The hash of the predicted world, which is the same on every machine.
uint64_t sidestep_predictor_hash(const struct SidestepPredictor* predictor);

#ifdef __cplusplus
}
#endif
