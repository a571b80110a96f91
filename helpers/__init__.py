"""The plumbing of the Publius course. Import the part you need; this module loads none of them."""

import sys

from helpers.old_names import OldNames

sys.meta_path.append(OldNames())
