# Qwen Code's protocol: exit 2 sends the agent back to work.
[ -f docs/notes.md ] || { echo "The notes are not written yet." >&2; exit 2; }
