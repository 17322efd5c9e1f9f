#!/usr/bin/env bash
input=$(cat)
if [[ $input == *"rm -rf"* ]]; then
  echo '{"decision": "deny", "reason": "No recursive deletes."}'
else
  echo '{}'
fi
