#!/bin/sh
# Usage: EMULATOR="qemu-x86_64 -cpu Nehalem" emulate.sh PROGRAM [ARGUMENT...]
# A death test starts argv[0] anew, which would leave the emulator. So argv[0] names this script.
if [ -z "$EMULATED_PROGRAM" ]; then
  export EMULATED_PROGRAM="$1"
  shift
fi
exec $EMULATOR -0 "$0" "$EMULATED_PROGRAM" "$@"
