# Prints the Markdown code block whose fence is "```<language> <name>".
/^```/ { inside = $2 == name; next }
inside
