"""From frames to MP4, GIF and PNG files, in fixed segments that any worker can make."""
