# Prints the Markdown code block whose fence is "```mlir <name>".
/^```/ { inside = $0 == "```mlir " name; next }
inside
