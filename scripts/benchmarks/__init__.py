"""The parts of scripts/benchmark. None of them uses managed memory."""
