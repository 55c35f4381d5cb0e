#pragma once

#include "sim/players/steer.hpp"
