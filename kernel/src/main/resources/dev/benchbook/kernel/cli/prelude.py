# jsonschema builds this optional package's parser as it loads, which takes a second. No notebook's schema has an IRI for it to check.
import sys

sys.modules["rfc3987_syntax"] = None
