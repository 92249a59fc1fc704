"""The sections of docs/performance.md. Each module's `measure` yields the text for its markers."""
