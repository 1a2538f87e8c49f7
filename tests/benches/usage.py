"""Runs a command, and prints its exit status, its processor time in ms and its peak memory in MB.

A command that runs away is stopped at 20 seconds or 4 GB.
"""

import os
import resource
import sys

resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)

# macOS counts bytes, and Linux kilobytes.
per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
milliseconds = (usage.ru_utime + usage.ru_stime) * 1e3
print(os.waitstatus_to_exitcode(status), milliseconds, usage.ru_maxrss / per_megabyte)
