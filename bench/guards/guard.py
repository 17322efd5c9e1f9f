import json
import re
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
if re.search(r"\brm\s+-rf\b", command):
    print(json.dumps({"decision": "deny", "reason": "No recursive deletes."}))
else:
    print("{}")
