"""What the kernels were built from, and for which CPUs. setup.py writes the header."""

cdef extern from "build_info.h":
    const char* GM_SOURCE_DIGEST
    const char* GM_LEVEL_NAMES  # separated by spaces
    bint gm_cpu_supports_level(int index)

SOURCE_DIGEST = GM_SOURCE_DIGEST.decode()

# Every CPU level that setup.py knows, slowest first, and whether this CPU can run it.
CPU_SUPPORTS = {
    level: gm_cpu_supports_level(index) for index, level in enumerate(GM_LEVEL_NAMES.decode().split())
}
