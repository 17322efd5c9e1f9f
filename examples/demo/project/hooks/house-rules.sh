# Gemini CLI's protocol: add context for the model.
echo '{"hookSpecificOutput": {"additionalContext": "Keep notes short."}}'
