# shellcheck shell=bash
# Finds maps and API descriptions from other projects. Tests that use them are skipped without it.
if [[ -z ${SIDESTEP_OUTSIDE_DATA:-} && -d ../shared ]]; then
  SIDESTEP_OUTSIDE_DATA=$(cd ../shared && pwd)
  export SIDESTEP_OUTSIDE_DATA
fi
