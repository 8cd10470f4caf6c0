import argparse
import sys

from scripts import record

parser = argparse.ArgumentParser(prog="python -m scripts.record", description="Write the record in tests/released.")
parser.add_argument("--drop-promises", action="store_true", help="write it even though recorded lines are gone")
drop = parser.parse_args().drop_promises

broken = record.write({part: read() for part, read in record.PARTS.items()}, drop=drop)
for line in broken:
    print(line, file=sys.stderr)
if broken and not drop:
    sys.exit("These promises are gone or changed, so nothing was written. See “What is released” in CONTRIBUTING.md.")
