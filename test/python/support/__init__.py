"""What the tests share: `tools` runs ours, `stock` runs MLIR's, and `models` supplies the zoo."""
