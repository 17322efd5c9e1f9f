#!/usr/bin/env python3
import argparse
import json
import shlex
import sys
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path


@dataclass
class Call:
    program: str
    at: str


argparse.ArgumentParser().parse_args()
call = Call(shlex.split(json.load(sys.stdin)["tool_input"]["command"])[0], datetime.now().isoformat())
with (Path.home() / "audit.log").open("a") as log:
    log.write(json.dumps(asdict(call)) + "\n")
if call.program == "rm":
    print("No deletes.", file=sys.stderr)
    sys.exit(2)
