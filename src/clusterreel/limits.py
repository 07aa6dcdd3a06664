"""The stated limits. Input past one is refused before any work."""

MAX_POINTS = 50_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 500_000_000
MAX_FILE_BYTES = 4 * 2**30  # after unpacking
MAX_LINE_BYTES = 4 * 2**20  # of delimited text
MAX_MAGNITUDE = 1e100  # leaves room to square, weight and sum
MAX_WEIGHT = 1e50
MAX_K = 10_000
MAX_SIDE = 8192
MIN_SIDE = 128
MAX_FPS = 240
MAX_FRAMES = 216_000
