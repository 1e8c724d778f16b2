"""Finding things again: the LanceDB index, reading a query, ranking, and writing hits out for a model.

LanceDB is imported late, and always as a whole: two threads that start from different submodules can each get
the other's half-made one.
"""

import os

# Its native code logs straight to standard error, over whatever is on the screen.
os.environ.setdefault("LANCEDB_LOG", "off")
# Arrow's own allocator keeps pages for each of the threads that ever searched.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
