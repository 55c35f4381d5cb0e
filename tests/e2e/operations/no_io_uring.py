"""usage: no_io_uring.py PROGRAM [ARGUMENT...]

Runs it with io_uring forbidden, as a container's usual seccomp profile has it."""

import ctypes
import errno
import os
import struct
import sys

IO_URING_SETUP = 425
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
RULES = [
    (0x20, 0, 0, 0),  # Load the call's number.
    (0x15, 0, 1, IO_URING_SETUP),  # Skip one unless it is that.
    (0x06, 0, 0, 0x00050000 | errno.EPERM),  # Refuse.
    (0x06, 0, 0, 0x7FFF0000),  # Allow.
]


def main() -> None:
    rules = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in RULES))
    program = struct.pack("HP", len(RULES), ctypes.addressof(rules))
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
            or prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program)):
        sys.exit(f"no filter: {os.strerror(ctypes.get_errno())}")
    os.execv(sys.argv[1], sys.argv[1:])


if __name__ == "__main__":
    main()
