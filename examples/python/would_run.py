"""Asks this project's hooks about shell commands, and runs none: python3 would_run.py "ls" "git push --force"."""

import sys

from hookrail_client import Hookrail

with Hookrail() as hookrail:
    session = hookrail.open()
    for command in sys.argv[1:]:
        verdict = session.fire("BeforeTool", tool_name="shell", tool_input={"command": command})
        for warning in verdict["warnings"]:
            print(warning["message"], file=sys.stderr)
        if verdict["decision"] in ("continue", "allow"):
            # A hook may have rewritten the call. What runs has to come from the verdict.
            print("would run:", verdict["input"]["tool_input"]["command"])
        else:
            print(f"{verdict['decision']}: {command} ({verdict['reason']})")
